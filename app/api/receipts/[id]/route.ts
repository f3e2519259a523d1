import { byMethod } from "@/lib/http/methods";
import { read } from "@/lib/http/routes/receipts";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(read);
