import { z } from "zod";
import type { Json } from "@/lib/core/json";
import { canonicalWallet } from "@/lib/screening/payee";
import {
  isJsonObject,
  type JsonObject,
  nameSchema,
  type Offer,
  type Offers,
  textsAmong,
  unitsSchema,
  valueTokens,
} from "./offer";

/** In other schemes the amount does not bound what leaves the wallet. `upto` is judged at its ceiling. */
const BOUNDED_SCHEMES = ["exact", "upto"];
const IDENTIFIER = "payment-identifier";

const entrySchema = z.object({ scheme: nameSchema, network: nameSchema, asset: nameSchema, payTo: nameSchema });

function readEntry(entry: Json, envelope: JsonObject): Offer {
  const isV1 = envelope.x402Version === 1;
  const protocol = isV1 ? "x402 v1" : "x402 v2";
  if (!isJsonObject(entry)) return { protocol, payTo: [], problem: "is not an object" };

  const payTo = textsAmong([nameSchema.safeParse(entry.payTo).data]).map(canonicalWallet);
  const unvalued = (problem: string): Offer => ({ protocol, payTo, problem });
  if (!isV1 && envelope.x402Version !== 2) return unvalued("is in a version of x402 that Tripwire does not know");
  const named = entrySchema.safeParse(entry).data;
  if (!named) return unvalued("lacks a scheme, a network, an asset or a recipient");
  const { scheme, network, asset } = named;
  if (!BOUNDED_SCHEMES.includes(scheme)) return unvalued(`uses the ${scheme} scheme, which states no full price`);

  const [stated, other] = isV1 ? [entry.maxAmountRequired, entry.amount] : [entry.amount, entry.maxAmountRequired];
  const units = unitsSchema.safeParse(stated).data;
  if (units === undefined) return unvalued("has no amount in whole token units");
  if (other !== undefined && other !== units) return unvalued("states two different amounts");
  return { protocol, payTo, scheme, units, source: { entry, envelope }, ...valueTokens(network, asset, units) };
}

/** Reads a v1 body or a decoded v2 header. */
export function readX402Offers({ accepts, ...envelope }: JsonObject): Offers {
  const entries = Array.isArray(accepts) ? accepts : [];
  const described = [envelope.resource, ...entries].filter(isJsonObject);
  const descriptions = textsAmong(described.map(({ description }) => description));
  return {
    description: descriptions[0],
    offers: entries.map((entry) => readEntry(entry, envelope)),
    prose: textsAmong([envelope.error, envelope.message, ...descriptions]),
  };
}

/** The one extension of a quote by which a merchant offers to keep an answer, and give it again. */
export function identifierIn({ x402Version, extensions }: JsonObject): { [IDENTIFIER]: JsonObject } | undefined {
  const declared = x402Version === 2 && isJsonObject(extensions) ? extensions[IDENTIFIER] : undefined;
  return isJsonObject(declared) ? { [IDENTIFIER]: declared } : undefined;
}

/** A quote's extensions, to be echoed, with the payment's id filled in if the merchant takes one. */
export function extensionsWithId(envelope: JsonObject, id: string): Json | undefined {
  const { extensions } = envelope;
  const declared = identifierIn(envelope)?.[IDENTIFIER];
  if (!declared || !isJsonObject(extensions)) return extensions;
  return {
    ...extensions,
    [IDENTIFIER]: { ...declared, info: { ...(isJsonObject(declared.info) && declared.info), id } },
  };
}
