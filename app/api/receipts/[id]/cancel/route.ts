export { cancel as POST } from "@/lib/http/routes/decisions";
