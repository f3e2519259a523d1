export { postEscalate as POST } from "@/lib/http/routes/payouts/incidents";
