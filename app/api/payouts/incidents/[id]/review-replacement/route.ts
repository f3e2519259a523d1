export { postReviewReplacement as POST } from "@/lib/http/routes/payouts/incidents";
