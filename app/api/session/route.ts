import { byMethod } from "@/lib/http/methods";
import { getSession } from "@/lib/http/routes/session";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(getSession);
