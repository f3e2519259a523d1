export { postUnpause as POST } from "@/lib/http/routes/agents";
