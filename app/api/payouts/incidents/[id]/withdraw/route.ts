export { postWithdraw as POST } from "@/lib/http/routes/payouts/incidents";
