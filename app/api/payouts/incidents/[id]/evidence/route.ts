export { postEvidence as POST } from "@/lib/http/routes/payouts/incidents";
