import { byMethod } from "@/lib/http/methods";
import { resolveMany } from "@/lib/http/routes/decisions";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(resolveMany);
