import { z } from "zod";
import { type Asset, findAsset, findNetwork, type Network, unitsToMicros } from "@/lib/adapters/x402/assets";
import { type Json, jsonOrUndefined, nestsWithin } from "@/lib/core/json";
import type { Micros } from "@/lib/core/money/usd";

/** JSON can be parsed far deeper than it can be written again, and a quote has to be saved. */
const MAX_DEPTH = 64;

export const UTF8 = new TextDecoder();

export type JsonObject = { [key: string]: Json };

interface OfferBase {
  protocol: "x402 v1" | "x402 v2" | "MPP";
  /** In canonical form. */
  payTo: string[];
}

export interface ValuedOffer extends OfferBase {
  scheme: string;
  priceMicros: Micros;
  /** The price in the asset's smallest units. */
  units: string;
  /** Both are absent for a price in plain dollars. */
  network?: Network;
  asset?: Asset;
  /** The entry as the merchant wrote it, and the quote around it. For MPP, a challenge's parameters and its request. */
  source?: { entry: JsonObject; envelope: JsonObject };
}

interface UnvaluedOffer extends OfferBase {
  /** Completes "The merchant's offer …". */
  problem: string;
}

/** One way to pay. A quote's offers are alternatives. */
export type Offer = ValuedOffer | UnvaluedOffer;

export interface Offers {
  offers: Offer[];
  /** Whatever the merchant wrote for a reader. */
  prose: string[];
  description?: string;
}

export const isValued = (offer: Offer): offer is ValuedOffer => "priceMicros" in offer;

export const unitsSchema = z.string().regex(/^\d{1,78}$/);

/** Names and addresses appear in reasons, so they have no room for a sentence. */
export const nameSchema = z.string().regex(/^[\w:.-]{1,100}$/);

export function valueTokens(
  networkName: string,
  address: string,
  units: string,
): Pick<ValuedOffer, "priceMicros" | "network" | "asset"> | { problem: string } {
  const network = findNetwork(networkName);
  if (!network) return { problem: `is on a network that Tripwire does not know (${networkName})` };
  const asset = findAsset(network, address);
  if (!asset) return { problem: `is in a token that Tripwire cannot value (${address} on ${network.name})` };
  return { network, asset, priceMicros: unitsToMicros(BigInt(units), asset.decimals) };
}

export function isJsonObject(value: Json | undefined): value is JsonObject {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

export function parseJsonObject(bytes: Uint8Array): JsonObject | undefined {
  const value = jsonOrUndefined(UTF8.decode(bytes)) as Json | undefined;
  return isJsonObject(value) && nestsWithin(value, MAX_DEPTH) ? value : undefined;
}

/** Takes either alphabet, padded or not. */
export function parseBase64Json(text: string): JsonObject | undefined {
  // Node's decoder stops at the first padding, which would hide all but the first of several joined headers.
  return /^[\w+/-]+={0,2}$/.test(text) ? parseJsonObject(Buffer.from(text, "base64")) : undefined;
}

export const base64Of = (json: object): string => Buffer.from(JSON.stringify(json)).toString("base64");

export function textsAmong(values: (Json | undefined)[]): string[] {
  return values.filter((value) => typeof value === "string");
}
