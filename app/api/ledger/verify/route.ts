import { byMethod } from "@/lib/http/methods";
import { verify } from "@/lib/http/routes/safety";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(verify);
