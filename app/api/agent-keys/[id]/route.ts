import { byMethod } from "@/lib/http/methods";
import { deleteAgentKey, patchAgentKey } from "@/lib/http/routes/agents";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(deleteAgentKey, patchAgentKey);
