export { postDraftOutcome as POST } from "@/lib/http/routes/payouts/mail";
