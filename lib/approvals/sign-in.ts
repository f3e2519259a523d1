import type { PublicKeyCredentialRequestOptionsJSON } from "@simplewebauthn/server";
import { TripwireError } from "@/lib/core/errors";
import { MINUTE } from "@/lib/core/time";
import type { Purpose } from "@/lib/identity/challenges";
import type { Gate } from "@/lib/identity/gate";
import { requireUsable } from "@/lib/identity/passkey-origin";
import { holderOf, listPasskeys, siteOf } from "@/lib/identity/passkeys";
import { findPerson } from "@/lib/identity/people";
import type { Person } from "@/lib/identity/principal";
import { forgetLapsedWindows, spendAttempt } from "@/lib/identity/rate-limit";
import type { Assertion } from "@/lib/identity/webauthn-schema";
import { acceptAnswer, challengeFor } from "./passkey";

const SIGNING_IN: Purpose = { action: "sign in", binding: null };
const KEY_PREFIX = "passkey sign-in:";
const SIGN_INS = { limit: 60, windowMs: MINUTE, what: "sign-ins from this address" };

/** Names no passkey: the device offers those it holds, and a stranger learns nothing of who works here. */
export async function signInOptions(
  gate: Gate,
  origin: string,
  address: string,
): Promise<PublicKeyCredentialRequestOptionsJSON> {
  requireUsable(gate.config, origin);
  // Each challenge is a row, which anyone may ask for.
  await gate.db.write(async (tx) => {
    await forgetLapsedWindows(tx, KEY_PREFIX);
    await spendAttempt(tx, { ...SIGN_INS, key: KEY_PREFIX + address });
  });
  return challengeFor(gate, SIGNING_IN, siteOf(origin));
}

/** Whose passkey has just answered a challenge from `signInOptions`. */
export async function whoSigned(gate: Gate, answer: Assertion): Promise<Person> {
  const passkey = (await listPasskeys(gate.db.read)).find(({ id }) => id === answer.id);
  const person = passkey && (await findPerson(gate.db.read, holderOf(passkey)));
  if (!passkey || !person) {
    throw new TripwireError("unauthorized", "This passkey signs nobody in here. Ask an owner for a new invitation.");
  }
  await acceptAnswer(gate, { purpose: SIGNING_IN, answer }, [passkey]);
  return person;
}
