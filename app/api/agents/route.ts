import { byMethod } from "@/lib/http/methods";
import { getAgents } from "@/lib/http/routes/agents";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getAgents);
