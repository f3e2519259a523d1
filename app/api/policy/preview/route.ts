import { byMethod } from "@/lib/http/methods";
import { postPolicyPreview } from "@/lib/http/routes/policy";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postPolicyPreview);
