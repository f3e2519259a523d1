export { logout as POST } from "@/lib/http/routes/session";
