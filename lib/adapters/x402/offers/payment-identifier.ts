import type { Json } from "@/lib/core/json";
import { isJsonObject, type JsonObject } from "./offer";

const NAME = "payment-identifier";

/** The one extension of a quote by which a merchant offers to keep an answer, and give it again. */
export function identifierIn({ x402Version, extensions }: JsonObject): { [NAME]: JsonObject } | undefined {
  const declared = x402Version === 2 && isJsonObject(extensions) ? extensions[NAME] : undefined;
  return isJsonObject(declared) ? { [NAME]: declared } : undefined;
}

/** A quote's extensions, to be echoed, with the payment's id filled in if the merchant takes one. */
export function extensionsWithId(envelope: JsonObject, id: string): Json | undefined {
  const { extensions } = envelope;
  const declared = identifierIn(envelope)?.[NAME];
  if (!declared || !isJsonObject(extensions)) return extensions;
  return { ...extensions, [NAME]: { ...declared, info: { ...(isJsonObject(declared.info) && declared.info), id } } };
}
