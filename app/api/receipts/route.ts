import { byMethod } from "@/lib/http/methods";
import { list } from "@/lib/http/routes/receipts";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(list);
