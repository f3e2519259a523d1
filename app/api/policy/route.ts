import { byMethod } from "@/lib/http/methods";
import { getPolicy } from "@/lib/http/routes/policy";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getPolicy);
