import { byMethod } from "@/lib/http/methods";
import { deleteShadow, getShadow, postShadow } from "@/lib/http/routes/policy-shadow";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(deleteShadow, getShadow, postShadow);
