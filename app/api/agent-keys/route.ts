import { byMethod } from "@/lib/http/methods";
import { postAgentKey } from "@/lib/http/routes/agents";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postAgentKey);
