export { postClose as POST } from "@/lib/http/routes/payouts/incidents";
