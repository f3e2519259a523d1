export { postReplace as POST } from "@/lib/http/routes/payouts/incidents";
