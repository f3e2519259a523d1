export { postCancel as POST } from "@/lib/http/routes/payouts/incidents";
