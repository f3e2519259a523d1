export { feedback as POST } from "@/lib/http/routes/decisions";
