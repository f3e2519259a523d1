export { postAirwallexWebhook as POST } from "@/lib/http/routes/payouts/webhook";
