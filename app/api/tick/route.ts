import { byMethod } from "@/lib/http/methods";
import { tick } from "@/lib/http/routes/operations";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(tick);
