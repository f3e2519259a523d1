export { postResume as POST } from "@/lib/http/routes/payouts/incidents";
