import { byMethod } from "@/lib/http/methods";
import { decline } from "@/lib/http/routes/decisions";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(decline);
