import { byMethod } from "@/lib/http/methods";
import { metrics } from "@/lib/http/routes/operations";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(metrics);
