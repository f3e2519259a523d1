import { byMethod } from "@/lib/http/methods";
import { postAirwallexWebhook } from "@/lib/http/routes/payouts/webhook";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postAirwallexWebhook);
