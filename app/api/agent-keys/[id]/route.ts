export { deleteAgentKey as DELETE, patchAgentKey as PATCH } from "@/lib/http/routes/agents";
