import { byMethod } from "@/lib/http/methods";
import { postKeyRotation } from "@/lib/http/routes/agents";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postKeyRotation);
