import { byMethod } from "@/lib/http/methods";
import { recheckMany } from "@/lib/http/routes/decisions";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(recheckMany);
