import { byMethod } from "@/lib/http/methods";
import { getMandates, postMandate } from "@/lib/http/routes/mandates";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getMandates, postMandate);
