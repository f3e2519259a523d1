import {
  generateRegistrationOptions,
  type PublicKeyCredentialCreationOptionsJSON,
  verifyRegistrationResponse,
} from "@simplewebauthn/server";
import { messageOf, TripwireError } from "@/lib/core/errors";
import { MINUTE } from "@/lib/core/time";
import { passkeys, sealedPasskeys } from "@/lib/db/schema/identity";
import type { Sql, Tx } from "@/lib/db/sql";
import { deriveKey } from "@/lib/system/keys";
import { isChallengeOpen, issueChallenge, type Purpose, spendChallenge } from "./challenges";
import type { Gate } from "./gate";
import { allowsPasskeys, passkeyOrigin } from "./passkey-origin";
import { listPasskeys, type Passkey, siteOf } from "./passkeys";
import type { Attestation } from "./webauthn-schema";

const INVITATION_LIFETIME_MS = 10 * MINUTE;
const MAX_PASSKEYS = 20;

/** Bound to the passkeys there are, so an invitation that a thief took before the first one dies with its enrolment. */
async function enrolling(db: Sql): Promise<Purpose & { binding: string[] }> {
  return { action: "accept an invitation", binding: (await listPasskeys(db)).map(({ id }) => id) };
}

function lapsed(): TripwireError {
  return new TripwireError("forbidden", "This invitation was used or has expired. Choose Add a passkey for a new one.");
}

function requireUsable(gate: Gate, origin: string): void {
  if (allowsPasskeys(origin)) return;
  const fix = `Open ${passkeyOrigin(gate.config, origin)} and add it there.`;
  throw new TripwireError("invalid_request", `Browsers refuse passkeys on an IP address or over plain http. ${fix}`);
}

/** What an invitation would be good for. Refuses if no passkey may be added. */
export async function roomForPasskey(gate: Gate): Promise<Purpose> {
  if (gate.config.publicDemo && !gate.config.ownerToken) {
    throw new TripwireError("forbidden", "A public demo takes no passkeys: one visitor's would lock out the rest.");
  }
  const purpose = await enrolling(gate.db.read);
  if (purpose.binding.length >= MAX_PASSKEYS) {
    throw new TripwireError("wrong_state", `${MAX_PASSKEYS} passkeys are enrolled already. Remove one first.`);
  }
  return purpose;
}

/**
 * The right to add one passkey. It is a step of its own because the device that holds a passkey, and must agree, is
 * often not the one that gets the next.
 */
export function invite(gate: Gate, purpose: Purpose): Promise<string> {
  return issueChallenge(gate, purpose, INVITATION_LIFETIME_MS);
}

export async function enrolmentOptions(
  gate: Gate,
  invitation: string,
  origin: string,
): Promise<PublicKeyCredentialCreationOptionsJSON> {
  requireUsable(gate, origin);
  const purpose = await enrolling(gate.db.read);
  if (!(await isChallengeOpen(gate, invitation, purpose))) throw lapsed();
  return generateRegistrationOptions({
    rpName: "Tripwire",
    rpID: siteOf(origin),
    userName: `Tripwire owner (${new URL(origin).host})`,
    userID: new Uint8Array(deriveKey(gate.secret, "passkey user")),
    challenge: Buffer.from(invitation, "base64url"),
    excludeCredentials: purpose.binding.map((id) => ({ id })),
    authenticatorSelection: { residentKey: "preferred", userVerification: "required" },
  });
}

export interface Enrolment {
  invitation: string;
  name: string;
  credential: Attestation;
  origin: string;
}

/** `announce` runs in the commit that enrols it. */
export async function enrolPasskey(
  gate: Gate,
  enrolment: Enrolment,
  announce: (tx: Tx) => Promise<void>,
): Promise<Passkey> {
  const { invitation, name, credential, origin } = enrolment;
  requireUsable(gate, origin);
  const refusal = (reason: string): TripwireError =>
    new TripwireError("invalid_request", `The new passkey was refused: ${reason}. Try again.`);
  // Before the attestation is parsed, whose certificates could name addresses for the library to fetch.
  if (!(await isChallengeOpen(gate, invitation, await enrolling(gate.db.read)))) throw lapsed();
  const { registrationInfo } = await verifyRegistrationResponse({
    response: credential,
    expectedChallenge: invitation,
    expectedOrigin: origin,
    expectedRPID: siteOf(origin),
    requireUserVerification: true,
  }).catch((error: unknown) => {
    throw refusal(messageOf(error));
  });
  if (!registrationInfo) throw refusal("its attestation is wrong");
  const { id, counter } = registrationInfo.credential;
  const publicKey = Buffer.from(registrationInfo.credential.publicKey).toString("base64url");
  const { transports } = credential.response;

  return gate.db.write(async (tx) => {
    const purpose = await enrolling(tx.sql);
    if (!(await spendChallenge(gate, tx, invitation, purpose))) throw lapsed();
    if (purpose.binding.includes(id)) throw new TripwireError("wrong_state", "This passkey is enrolled already.");
    const row = {
      id,
      name,
      origin,
      publicKey,
      transports,
      counter,
      createdAt: tx.now,
      lastUsedAt: null,
      personId: null,
    };
    await tx.sql.insert(passkeys).values(row);
    await gate.ledger.seal(tx, sealedPasskeys, row, {
      type: "passkey.enrolled",
      actor: "owner",
      data: { name, origin },
    });
    await announce(tx);
    return row;
  });
}
