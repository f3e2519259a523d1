export { postAssess as POST } from "@/lib/http/routes/payouts/incidents";
