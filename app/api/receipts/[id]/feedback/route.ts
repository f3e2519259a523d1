import { byMethod } from "@/lib/http/methods";
import { feedback } from "@/lib/http/routes/decisions";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(feedback);
