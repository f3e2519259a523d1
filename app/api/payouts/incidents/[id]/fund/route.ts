export { postFund as POST } from "@/lib/http/routes/payouts/incidents";
