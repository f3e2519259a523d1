import { byMethod } from "@/lib/http/methods";
import { logout } from "@/lib/http/routes/session";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(logout);
