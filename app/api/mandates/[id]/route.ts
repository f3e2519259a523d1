import { byMethod } from "@/lib/http/methods";
import { deleteMandate } from "@/lib/http/routes/mandates";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(deleteMandate);
