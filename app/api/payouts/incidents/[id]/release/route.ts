export { postRelease as POST } from "@/lib/http/routes/payouts/incidents";
