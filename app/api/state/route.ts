import { byMethod } from "@/lib/http/methods";
import { state } from "@/lib/http/routes/state";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(state);
