export { postDefer as POST } from "@/lib/http/routes/payouts/incidents";
