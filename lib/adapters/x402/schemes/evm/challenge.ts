import type { z } from "zod";
import { challengeSchema, expiryOf, type MppChallenge } from "@/lib/adapters/x402/offers/mpp-credential";
import type { Refusal, X402Offer } from "@/lib/adapters/x402/schemes/scheme";
import { nowInSeconds, signable } from "./terms";

/** mppx refuses a sponsored transaction with less than 15 s left. */
const LEAST_SECONDS_LEFT = 20;

/** An MPP offer's challenge and request, or what stands in the way, worded to follow "The merchant's offer …". */
export function readCharge<Request extends object>(
  { source }: X402Offer,
  schema: z.ZodType<Request>,
): { challenge: MppChallenge; request: Request } | string {
  const challenge = signable(challengeSchema, source.entry);
  if (typeof challenge === "string") return challenge;
  const request = signable(schema, source.envelope);
  return typeof request === "string" ? request : { challenge, request };
}

export const spent = (why: string): Refusal => ({
  errorCode: "challenge_spent",
  reason: `The merchant's challenge ${why}.`,
});

export function lapsed(challenge: MppChallenge): Refusal | undefined {
  const secondsLeft = (expiryOf(challenge) ?? Infinity) - nowInSeconds();
  return secondsLeft < LEAST_SECONDS_LEFT ? spent(`has less than ${LEAST_SECONDS_LEFT} seconds left`) : undefined;
}
