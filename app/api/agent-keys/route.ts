export { postAgentKey as POST } from "@/lib/http/routes/agents";
