export { login as POST } from "@/lib/http/routes/session";
