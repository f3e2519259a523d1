import { byMethod } from "@/lib/http/methods";
import { getIncident } from "@/lib/http/routes/payouts/incidents";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getIncident);
