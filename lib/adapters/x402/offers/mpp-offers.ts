import { z } from "zod";
import { canonicalWallet } from "@/lib/screening/payee";
import { unitsToMicros } from "@/lib/adapters/x402/assets";
import {
  type JsonObject,
  nameSchema,
  type Offer,
  type Offers,
  parseBase64Json,
  textsAmong,
  unitsSchema,
  valueTokens,
} from "./offer";

const TEMPO_CHAIN_ID = 4217;
const CENT_DECIMALS = 2;

/** A parameter with its value, or a bare word, which starts the next challenge. */
const CHALLENGE_PART = /([^\s,="]+)(?:\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,"]*)))?/g;

const requestSchema = z.object({
  amount: unitsSchema,
  currency: nameSchema,
  recipient: nameSchema.optional(),
  methodDetails: z.object({ chainId: z.int().optional(), network: nameSchema.optional() }).optional(),
});

type Challenge = [name: string, value: string][];

/** mppx writes what a header cannot hold as JSON does. */
function unescaped(quoted: string): string {
  return quoted.replace(/\\(?:u([\da-fA-F]{4})|(.))/g, (_escape, code?: string, plain = "") =>
    code ? String.fromCharCode(parseInt(code, 16)) : plain,
  );
}

function paymentChallenges(header: string): Challenge[] {
  const challenges: Challenge[] = [];
  let current: Challenge = [];
  for (const [, word = "", quoted, bare] of header.matchAll(CHALLENGE_PART)) {
    const value = quoted === undefined ? bare : unescaped(quoted);
    if (value === undefined) {
      current = [];
      if (word.toLowerCase() === "payment") challenges.push(current);
    } else current.push([word.toLowerCase(), value]);
  }
  return challenges;
}

function networkOf(method: string, { chainId, network }: { chainId?: number; network?: string } = {}): string {
  if (method === "solana") return network === "devnet" ? "solana-devnet" : "solana";
  if (chainId !== undefined) return `eip155:${chainId}`;
  return method === "tempo" ? `eip155:${TEMPO_CHAIN_ID}` : method;
}

function readChallenge(challenge: Challenge): Offers {
  const parameters = Object.fromEntries(challenge);
  const decoded = parseBase64Json(parameters.request ?? "");
  const request = requestSchema.safeParse(decoded).data;
  const method = nameSchema.safeParse(parameters.method).data;
  const base = { protocol: "MPP" as const, payTo: textsAmong([request?.recipient]).map(canonicalWallet) };

  const read = (): Offer => {
    const repeatsParameter = Object.keys(parameters).length < challenge.length;
    if (!decoded || !request || !method || repeatsParameter)
      return { ...base, problem: "is not a well-formed MPP challenge" };
    if (parameters.intent !== "charge") {
      const intent = nameSchema.safeParse(parameters.intent).data ?? "of no known kind";
      return { ...base, problem: `is an MPP ${intent}, which prices a unit or a period, not the purchase` };
    }
    const value =
      request.currency.toLowerCase() === "usd"
        ? { priceMicros: unitsToMicros(BigInt(request.amount), CENT_DECIMALS) }
        : valueTokens(networkOf(method, request.methodDetails), request.currency, request.amount);
    return {
      ...base,
      scheme: "charge",
      units: request.amount,
      source: { entry: parameters, envelope: decoded },
      ...value,
    };
  };
  return { offers: [read()], prose: textsAmong([parameters.description, decoded?.description]) };
}

/** Reads each `Payment` challenge of a `WWW-Authenticate` header, and passes over other schemes. */
export function readMppOffers(header: string): Offers[] {
  return paymentChallenges(header).map(readChallenge);
}

/** Reads a challenge's parameters as they were saved with a quote. */
export function readSavedChallenge(parameters: JsonObject): Offers {
  return readChallenge(Object.entries(z.record(z.string(), z.string()).catch({}).parse(parameters)));
}
