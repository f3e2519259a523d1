export { postReviewFunding as POST } from "@/lib/http/routes/payouts/incidents";
