export { postApproveFunding as POST } from "@/lib/http/routes/payouts/incidents";
