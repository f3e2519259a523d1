export { postApproveReplacement as POST } from "@/lib/http/routes/payouts/incidents";
