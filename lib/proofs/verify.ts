import { createLocalJWKSet, errors, type JSONWebKeySet, jwtVerify } from "jose";
import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { jsonOrUndefined } from "@/lib/core/json";

const savedReply = z.object({ jws: z.string() });
const keySet = z.object({ keys: z.array(z.looseObject({ kty: z.string() })).min(1) });

export type Verdict = { ok: true; kid?: string; claims: Record<string, unknown> } | { ok: false; problem: string };

function readKeys(text: string): JSONWebKeySet {
  const keys = keySet.safeParse(jsonOrUndefined(text));
  if (keys.success) return keys.data;
  throw new TripwireError("invalid_request", "The keys are not a JSON Web Key Set. Save /.well-known/jwks.json again.");
}

function problemOf(error: errors.JOSEError): string {
  if (error instanceof errors.JWKSNoMatchingKey) {
    return "None of these keys signed it. Fetch the keys again from the Tripwire that issued it.";
  }
  return error instanceof errors.JWSSignatureVerificationFailed
    ? "The signature does not match: the proof has been changed."
    : 'It is not a proof. Give the saved {"jws": …} reply, or the JWS alone.';
}

/** `proofText` is a route's saved reply, or the JWS alone, which mail may have wrapped over several lines. */
export async function verifyProof(proofText: string, keysText: string): Promise<Verdict> {
  const keys = createLocalJWKSet(readKeys(keysText));
  const jws = (savedReply.safeParse(jsonOrUndefined(proofText)).data?.jws ?? proofText).replace(/\s/g, "");
  try {
    const { payload, protectedHeader } = await jwtVerify(jws, keys, {
      algorithms: ["EdDSA"],
      requiredClaims: ["kind"],
    });
    return { ok: true, kid: protectedHeader.kid, claims: payload };
  } catch (error) {
    if (error instanceof errors.JOSEError) return { ok: false, problem: problemOf(error) };
    throw error;
  }
}
