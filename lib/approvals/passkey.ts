import { messageOf, TripwireError } from "@/lib/core/errors";
import { fingerprintOf } from "@/lib/core/json";
import { MINUTE } from "@/lib/core/time";
import { parseInput } from "@/lib/core/validation";
import { passkeys } from "@/lib/db/schema/identity";
import { issueChallenge, type Purpose, spendChallenge } from "@/lib/identity/challenges";
import type { Gate } from "@/lib/identity/gate";
import { holderOf, type Passkey, siteOf } from "@/lib/identity/passkeys";
import { type Assertion, assertionSchema, transportsSchema } from "@/lib/identity/webauthn-schema";
import { generateAuthenticationOptions, verifyAuthenticationResponse } from "@simplewebauthn/server";
import { eq, sql } from "drizzle-orm";

export const CHALLENGE_LIFETIME_MS = 2 * MINUTE;

function refusal(reason: string): TripwireError {
  return new TripwireError("forbidden", `The passkey's answer was refused: ${reason}. Nothing changed. Try again.`);
}

/** Never the request's own origin: whoever holds the token can send any Host header, and relay for another site. */
function originsOf({ config }: Gate, passkey: Passkey): string[] {
  return [passkey.origin, new URL(config.publicUrl).origin, `http://localhost:${config.port}`];
}

/** The refusal that carries a challenge. `home` is the passkey whose site the browser should be on. */
export async function challengeFor(
  gate: Gate,
  purpose: Purpose,
  home: Passkey,
  all: Passkey[],
): Promise<TripwireError> {
  const rpID = siteOf(home.origin);
  const passkey = await generateAuthenticationOptions({
    rpID,
    challenge: Buffer.from(await issueChallenge(gate, purpose, CHALLENGE_LIFETIME_MS), "base64url"),
    allowCredentials: all
      .filter(({ origin }) => siteOf(origin) === rpID)
      .map(({ id, transports }) => ({ id, transports: transportsSchema.parse(transports) })),
    userVerification: "required",
    timeout: CHALLENGE_LIFETIME_MS,
  });
  const fix = `Do it on the dashboard at ${home.origin}, or repeat the request with the passkey's answer as "assertion".`;
  return new TripwireError("forbidden", `This needs your passkey. ${fix}`, {
    fields: { passkey, passkeyOrigin: home.origin },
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
