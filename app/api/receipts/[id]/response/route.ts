import { byMethod } from "@/lib/http/methods";
import { download } from "@/lib/http/routes/receipts";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(download);
