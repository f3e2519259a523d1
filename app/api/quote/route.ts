import { byMethod } from "@/lib/http/methods";
import { postQuote } from "@/lib/http/routes/quote";

export const { GET, POST, PUT, PATCH, DELETE, OPTIONS } = byMethod(postQuote);
