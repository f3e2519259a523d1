import { z } from "zod";
import type { Json } from "@/lib/core/json";
import { SECOND } from "@/lib/core/time";
import type { JsonObject } from "./offer";

/** What a credential echoes. The `description` is no part of what the merchant binds, so it is left out. */
export const challengeSchema = z.object({
  id: z.string().min(1),
  realm: z.string(),
  method: z.string(),
  intent: z.string(),
  request: z.string(),
  expires: z.iso.datetime({ offset: true }).optional(),
  digest: z.string().optional(),
  opaque: z.string().optional(),
  // The merchant must not be able to name any header that it likes.
  header: z
    .string()
    .regex(/^(payment-)?authorization$/i)
    .optional(),
});

export type MppChallenge = z.output<typeof challengeSchema>;

export function credentialHeader({ header }: JsonObject | MppChallenge): string {
  return typeof header === "string" ? header.toLowerCase() : "authorization";
}

/** In seconds. */
export function expiryOf({ expires }: MppChallenge): number | undefined {
  return expires === undefined ? undefined : Math.floor(Date.parse(expires) / SECOND);
}

/** `payer` is a CAIP-10 account. */
export function credentialFor(challenge: MppChallenge, payload: Json, payer: string): Record<string, string> {
  const credential = JSON.stringify({ challenge, payload, source: `did:pkh:${payer}` });
  return { [credentialHeader(challenge)]: `Payment ${Buffer.from(credential).toString("base64url")}` };
}
