export { configure as POST } from "@/lib/http/routes/payees";
