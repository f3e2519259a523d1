import { byMethod } from "@/lib/http/methods";
import { postPolicyTest } from "@/lib/http/routes/policy";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postPolicyTest);
