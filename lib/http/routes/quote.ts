import { quoteFor } from "@/lib/gateway/quote";
import { priceQuoteSchema, writtenRequestSchema } from "@/lib/gateway/quote-schema";
import { MAX_INTENT_BYTES } from "@/lib/http/body";
import { route } from "@/lib/http/route";
import { onlyAgent } from "./callers";

export const postQuote = route(
  {
    method: "POST",
    path: "/api/quote",
    summary: "What a request would cost. It is sent to the merchant unpaid; nothing is paid or reserved.",
    access: "agent",
    maxBodyBytes: MAX_INTENT_BYTES,
    body: writtenRequestSchema,
    response: priceQuoteSchema,
    loosens: false,
  },
  ({ runtime, caller, body, request }) => quoteFor(runtime, onlyAgent(caller) ?? caller.id, body, request.signal),
);
