import { isJsonObject, type JsonObject, parseJsonObject } from "@/lib/adapters/x402/offers/offer";
import type { Json } from "@/lib/core/json";
import type { Carrier } from "./carried";

const isQuote = (value: Json | undefined): value is JsonObject =>
  isJsonObject(value) && "x402Version" in value && Array.isArray(value.accepts);

function quoteIn({ isError, structuredContent, content }: JsonObject): JsonObject | undefined {
  if (isError !== true) return undefined;
  const [first] = Array.isArray(content) ? content : [];
  const text = isJsonObject(first) && typeof first.text === "string" ? first.text : "";
  return [structuredContent, parseJsonObject(Buffer.from(text))].find(isQuote);
}

/** The quote is a tool's error. The payment and its receipt ride in `_meta`. */
export const mcp: Carrier = {
  read(result) {
    const quote = quoteIn(result);
    const receipt = isJsonObject(result._meta) ? result._meta["x402/payment-response"] : undefined;
    return { demand: quote && { quote, thread: {} }, receipt: isJsonObject(receipt) ? receipt : undefined };
  },

  withPayment: (params, payment) => ({ ...params, _meta: { ...params._meta, "x402/payment": payment } }),
};
