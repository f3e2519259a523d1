import { byMethod } from "@/lib/http/methods";
import { login } from "@/lib/http/routes/session";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(login);
