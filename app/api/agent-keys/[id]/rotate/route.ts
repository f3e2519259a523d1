export { postKeyRotation as POST } from "@/lib/http/routes/agents";
