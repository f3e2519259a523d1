import {
  generateRegistrationOptions,
  type PublicKeyCredentialCreationOptionsJSON,
  verifyRegistrationResponse,
} from "@simplewebauthn/server";
import { quorumOver } from "@/lib/approvals/quorum";
import { messageOf, TripwireError } from "@/lib/core/errors";
import { passkeys, sealedPasskeys } from "@/lib/db/schema/identity";
import type { Sql, Tx } from "@/lib/db/sql";
import { currentVersion } from "@/lib/policy/versions";
import { deriveKey } from "@/lib/system/keys";
import { isChallengeOpen, issueChallenge, type Purpose, spendChallenge } from "./challenges";
import type { Gate } from "./gate";
import {
  COMMAND_LINE,
  issueInvitation,
  type OpenInvitation,
  OWN_DEVICE_LIFETIME_MS,
  requireInvitation,
  spendInvitation,
} from "./invitations";
import { requireUsable } from "./passkey-origin";
import { dropPasskeysOf, hasPasskey, listPasskeys, type Passkey, siteOf } from "./passkeys";
import { type PersonRow, requirePersonRow, savePerson } from "./people";
import { actsAs, OWNER } from "./principal";
import type { Attestation } from "./webauthn-schema";

const MAX_PASSKEYS = 20;

/** The right to enrol one passkey. The first owner's works only with their sign-in. Anyone else's is a link. */
export interface Ticket {
  invitation: string;
  /** Who is signed in, if anyone. */
  callerId?: string;
  origin: string;
}

/** Bound to the passkeys there are, so an invitation that a thief took before the first one dies with its enrolment. */
async function enrolling(db: Sql, personId: string): Promise<Purpose & { binding: string[] }> {
  return { action: "accept an invitation", binding: (await listPasskeys(db, personId)).map(({ id }) => id) };
}

function lapsed(): TripwireError {
  return new TripwireError("forbidden", "This invitation was used or has expired. Choose Add a passkey for a new one.");
}

/** What an invitation would be good for. Refuses if no passkey may be added. */
export async function roomForPasskey(gate: Gate, personId: string): Promise<Purpose> {
  if (gate.config.publicDemo && !gate.config.ownerToken) {
    throw new TripwireError("forbidden", "A public demo takes no passkeys: one visitor's would lock out the rest.");
  }
  const purpose = await enrolling(gate.db.read, personId);
  if (purpose.binding.length >= MAX_PASSKEYS) {
    throw new TripwireError("wrong_state", `${MAX_PASSKEYS} passkeys are enrolled already. Remove one first.`);
  }
  return purpose;
}

/**
 * The right to add one passkey of one's own. It is a step of its own because the device that holds a passkey, and
 * must agree, is often not the one that gets the next.
 */
export function invite(gate: Gate, personId: string, purpose: Purpose): Promise<string> {
  if (personId === OWNER.id) return issueChallenge(gate, purpose, OWN_DEVICE_LIFETIME_MS);
  return gate.db.write((tx) => issueInvitation(gate, tx, personId, personId));
}

async function check(gate: Gate, { invitation, callerId, origin }: Ticket): Promise<OpenInvitation> {
  const db = gate.db.read;
  requireUsable(gate.config, origin);
  if (callerId !== OWNER.id) return requireInvitation(gate, db, invitation);
  if (!(await isChallengeOpen(gate, invitation, await enrolling(db, OWNER.id)))) throw lapsed();
  return { person: await requirePersonRow(db, OWNER.id), issuedBy: OWNER.id };
}

async function spend(gate: Gate, tx: Tx, { invitation, callerId }: Ticket): Promise<OpenInvitation> {
  if (callerId !== OWNER.id) return spendInvitation(gate, tx, invitation);
  if (!(await spendChallenge(gate, tx, invitation, await enrolling(tx.sql, OWNER.id)))) throw lapsed();
  return { person: await requirePersonRow(tx.sql, OWNER.id), issuedBy: OWNER.id };
}

export async function enrolmentOptions(gate: Gate, ticket: Ticket): Promise<PublicKeyCredentialCreationOptionsJSON> {
  const { person, issuedBy } = await check(gate, ticket);
  const isFirstOwner = person.id === OWNER.id;
  const kept = issuedBy === person.id ? await listPasskeys(gate.db.read, person.id) : [];
  return generateRegistrationOptions({
    rpName: "Tripwire",
    rpID: siteOf(ticket.origin),
    userName: `${isFirstOwner ? "Tripwire owner" : person.name} (${new URL(ticket.origin).host})`,
    userID: new Uint8Array(deriveKey(gate.secret, isFirstOwner ? "passkey user" : `passkey user ${person.id}`)),
    challenge: Buffer.from(ticket.invitation, "base64url"),
    excludeCredentials: kept.map(({ id }) => ({ id })),
    // Signing in with a passkey alone takes one that the device can find by itself.
    authenticatorSelection: { residentKey: isFirstOwner ? "preferred" : "required", userVerification: "required" },
  });
}

/**
 * Whoever made a link, or knows the owner token, could have enrolled this passkey themselves. So under a quorum it
 * counts only once that quorum has confirmed it, unless another passkey of the same person asked for it.
 */
async function needsConfirming(db: Sql, { person, issuedBy }: OpenInvitation): Promise<boolean> {
  if (await hasPasskey(db, person.id)) return person.unconfirmed;
  // The very first passkey is one voice, whoever holds it.
  if (issuedBy === COMMAND_LINE || (person.id === OWNER.id && !(await hasPasskey(db)))) return false;
  return actsAs(person, "approver") && quorumOver((await currentVersion(db)).policy.approvals) !== undefined;
}

export interface Enrolment extends Ticket {
  name: string;
  credential: Attestation;
}

/** `announce` runs in the commit that enrols it, and is told whether it took the place of the person's others. */
export async function enrolPasskey(
  gate: Gate,
  enrolment: Enrolment,
  announce: (tx: Tx, person: PersonRow, replaces: boolean) => Promise<void>,
): Promise<{ passkey: Passkey; person: PersonRow }> {
  const { invitation, name, credential, origin } = enrolment;
  const refusal = (reason: string): TripwireError =>
    new TripwireError("invalid_request", `The new passkey was refused: ${reason}. Try again.`);
  // Before the attestation is parsed, whose certificates could name addresses for the library to fetch.
  await check(gate, enrolment);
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
    const spent = await spend(gate, tx, enrolment);
    const { id: actor } = spent.person;
    if ((await listPasskeys(tx.sql)).some((other) => other.id === id))
      throw new TripwireError("wrong_state", "This passkey is enrolled already.");
    const replaces = spent.issuedBy !== actor;
    if (replaces) await dropPasskeysOf(gate, tx, actor, spent.issuedBy);
    const person = { ...spent.person, unconfirmed: await needsConfirming(tx.sql, spent) };
    if (person.unconfirmed !== spent.person.unconfirmed) await savePerson(gate, tx, person, "joined", actor);

    const personId = actor === OWNER.id ? null : actor;
    const passkey = { id, name, origin, publicKey, transports, counter, createdAt: tx.now, lastUsedAt: null, personId };
    await tx.sql.insert(passkeys).values(passkey);
    await gate.ledger.seal(tx, sealedPasskeys, passkey, { type: "passkey.enrolled", actor, data: { name, origin } });
    await announce(tx, person, replaces);
    return { passkey, person };
  });
}
