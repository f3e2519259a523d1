import { byMethod } from "@/lib/http/methods";
import { configure } from "@/lib/http/routes/payees";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(configure);
