export { getAgents as GET } from "@/lib/http/routes/agents";
