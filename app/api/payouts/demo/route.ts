import { byMethod } from "@/lib/http/methods";
import { postDemoIncidents } from "@/lib/http/routes/payouts/board";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postDemoIncidents);
