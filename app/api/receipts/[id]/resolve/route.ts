import { byMethod } from "@/lib/http/methods";
import { resolve } from "@/lib/http/routes/decisions";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(resolve);
