export { resolve as POST } from "@/lib/http/routes/decisions";
