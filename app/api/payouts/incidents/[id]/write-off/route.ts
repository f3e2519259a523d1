export { postWriteOff as POST } from "@/lib/http/routes/payouts/incidents";
