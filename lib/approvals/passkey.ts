import { messageOf, TripwireError } from "@/lib/core/errors";
import { fingerprintOf } from "@/lib/core/json";
import { MINUTE } from "@/lib/core/time";
import { parseInput } from "@/lib/core/validation";
import { passkeys } from "@/lib/db/schema/identity";
import { issueChallenge, type Purpose, spendChallenge } from "@/lib/identity/challenges";
import type { Gate } from "@/lib/identity/gate";
import { holderOf, type Passkey, siteOf } from "@/lib/identity/passkeys";
import { type Assertion, assertionSchema, transportsSchema } from "@/lib/identity/webauthn-schema";
import {
  generateAuthenticationOptions,
  type PublicKeyCredentialRequestOptionsJSON,
  verifyAuthenticationResponse,
} from "@simplewebauthn/server";
import { eq, sql } from "drizzle-orm";

const CHALLENGE_LIFETIME_MS = 2 * MINUTE;

function refusal(reason: string): TripwireError {
  return new TripwireError("forbidden", `The passkey's answer was refused: ${reason}. Nothing changed. Try again.`);
}

/** Never the request's own origin: whoever holds the token can send any Host header, and relay for another site. */
function originsOf({ config }: Gate, passkey: Passkey): string[] {
  return [passkey.origin, new URL(config.publicUrl).origin, `http://localhost:${config.port}`];
}

/** A new challenge, as a browser on this site takes it. Without `offered`, the device chooses among its passkeys. */
export async function challengeFor(
  gate: Gate,
  purpose: Purpose,
  rpID: string,
  offered?: Passkey[],
): Promise<PublicKeyCredentialRequestOptionsJSON> {
  return generateAuthenticationOptions({
    rpID,
    challenge: Buffer.from(await issueChallenge(gate, purpose, CHALLENGE_LIFETIME_MS), "base64url"),
    allowCredentials: offered?.map(({ id, transports }) => ({ id, transports: transportsSchema.parse(transports) })),
    userVerification: "required",
    timeout: CHALLENGE_LIFETIME_MS,
  });
}

/** Checks the signature, and says which challenge it is over. */
async function verify(
  gate: Gate,
  passkey: Passkey,
  assertion: Assertion,
): Promise<{ challenge: string; counter: number }> {
  let challenge = "";
  const { verified, authenticationInfo } = await verifyAuthenticationResponse({
    response: assertion,
    expectedChallenge: (signed) => Boolean((challenge = signed)),
    expectedOrigin: originsOf(gate, passkey),
    expectedRPID: siteOf(passkey.origin),
    credential: { id: passkey.id, publicKey: Buffer.from(passkey.publicKey, "base64url"), counter: passkey.counter },
    requireUserVerification: true,
  }).catch((error: unknown) => {
    throw refusal(messageOf(error));
  });
  if (!verified) throw refusal("its signature is wrong");
  return { challenge, counter: authenticationInfo.newCounter };
}

/** The passkey that has just signed for this very purpose. Its challenge is spent, and the ledger says so. */
export async function acceptAnswer(
  gate: Gate,
  { purpose, answer }: { purpose: Purpose; answer: unknown },
  enrolled: Passkey[],
): Promise<Passkey> {
  const assertion = parseInput(assertionSchema, answer, "The assertion");
  const passkey = enrolled.find(({ id }) => id === assertion.id);
  if (!passkey) throw refusal("that passkey is not enrolled here, or is someone else's");
  const { challenge, counter } = await verify(gate, passkey, assertion);

  await gate.db.write(async (tx) => {
    if (!(await spendChallenge(gate, tx, challenge, purpose))) {
      throw refusal("it was used already, has expired, or was made for something else");
    }
    const { rowsAffected } = await tx.sql
      .update(passkeys)
      .set({ counter: sql`max(${passkeys.counter}, ${counter})`, lastUsedAt: tx.now })
      .where(eq(passkeys.id, passkey.id));
    if (rowsAffected === 0) throw refusal("that passkey has just been removed");
    const data = { action: purpose.action, binding: fingerprintOf(purpose.binding), passkey: passkey.name };
    await gate.ledger.note(tx, { type: "passkey.confirmed", actor: holderOf(passkey), data });
  });
  return passkey;
}
