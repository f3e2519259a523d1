import { createLocalJWKSet, errors, type JSONWebKeySet, jwtVerify } from "jose";
import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { jsonOrUndefined } from "@/lib/core/json";

const savedReply = z.object({ jws: z.string() });
const keySet = z.object({ keys: z.array(z.looseObject({ kty: z.string() })).min(1) });

type Claims = Record<string, unknown>;

export type Verdict = { ok: true; kid?: string; claims: Claims; cautions: string[] } | { ok: false; problem: string };

function badKeys(problem: string): TripwireError {
  return new TripwireError("invalid_request", `${problem} Save /.well-known/jwks.json again.`);
}

function readKeys(text: string): JSONWebKeySet {
  const keys = keySet.safeParse(jsonOrUndefined(text));
  if (keys.success) return keys.data;
  throw badKeys("The keys are not a JSON Web Key Set.");
}

function problemOf(error: errors.JOSEError): string {
  if (error instanceof errors.JWKSNoMatchingKey) {
    return "None of these keys signed it. Fetch the keys again from the Tripwire that issued it.";
  }
  return error instanceof errors.JWSSignatureVerificationFailed
    ? "The signature does not match: the proof has been changed."
    : 'It is not a proof. Give the saved {"jws": …} reply, or the JWS alone.';
}

/** A signature can be good on a record of no payment, and whoever reads "valid" must not take it for one. */
function cautionsOn({ kind, mode, status, isOver, transaction }: Claims): string[] {
  const state = (transaction as Claims | undefined)?.state;
  const standing = status === "approved" ? `its transfer is ${String(state)}` : `its status is ${String(status)}`;
  return [
    mode === "mock" && "It comes from a demo: no real money moved.",
    kind === "receipt" && state !== "paid" && `It does not show a payment made: ${standing}.`,
    kind === "certificate" && status === "revoked" && "The certificate has been revoked.",
    kind === "statement" && !isOver && "The month was not over, so its totals could still change.",
  ].filter((caution) => caution !== false);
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
    return { ok: true, kid: protectedHeader.kid, claims: payload, cautions: cautionsOn(payload) };
  } catch (error) {
    // Whatever is not jose's own error comes from importing the key.
    if (!(error instanceof errors.JOSEError) || error instanceof errors.JWKSInvalid)
      throw badKeys("The key that it names is damaged.");
    return { ok: false, problem: problemOf(error) };
  }
}
