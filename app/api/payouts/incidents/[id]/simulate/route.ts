export { postSimulate as POST } from "@/lib/http/routes/payouts/incidents";
