import { randomBytes } from "node:crypto";
import { and, eq, isNull } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { DAY, MINUTE } from "@/lib/core/time";
import { invitations } from "@/lib/db/schema/identity";
import type { Sql, Tx } from "@/lib/db/sql";
import { digestOf, type Gate } from "./gate";
import { findPerson, findPersonRow, type PersonRow } from "./people";
import { actsAs } from "./principal";

/** The actor of what is done on the server, which no quorum binds. */
export const COMMAND_LINE = "command line";

export const OWN_DEVICE_LIFETIME_MS = 10 * MINUTE;
const LIFETIME_MS = 3 * DAY;

export interface OpenInvitation {
  person: PersonRow;
  /** The person themselves, when it is for another device of theirs. */
  issuedBy: string;
}

const openFor = (personId: string): ReturnType<typeof and> =>
  and(eq(invitations.personId, personId), isNull(invitations.ended));

export async function withdrawInvitations(tx: Tx, personId: string): Promise<void> {
  await tx.sql.update(invitations).set({ ended: "withdrawn" }).where(openFor(personId));
}

/** Returns the link's secret, of which only a digest is kept. It takes the place of any earlier link for that person. */
export async function issueInvitation(gate: Gate, tx: Tx, personId: string, issuedBy: string): Promise<string> {
  const secret = randomBytes(32).toString("base64url");
  const expiresAt = tx.now + (issuedBy === personId ? OWN_DEVICE_LIFETIME_MS : LIFETIME_MS);
  await withdrawInvitations(tx, personId);
  await tx.sql.insert(invitations).values({ digest: digestOf(gate, secret), personId, issuedBy, expiresAt });
  await gate.ledger.note(tx, { type: "invitation.issued", actor: issuedBy, data: { personId } });
  return secret;
}

export const invitationUrl = (origin: string, secret: string): string => `${origin}/join?invitation=${secret}`;

function refusal(problem: string, fix = "Ask an owner for a new one."): TripwireError {
  return new TripwireError("forbidden", `This invitation ${problem}. ${fix}`);
}

/** Refuses, saying why, unless the invitation can be used now. */
export async function requireInvitation(gate: Gate, db: Sql, secret: string): Promise<OpenInvitation> {
  const row = await db
    .select()
    .from(invitations)
    .where(eq(invitations.digest, digestOf(gate, secret)))
    .get();
  if (!row)
    throw refusal("is not one that Tripwire made", "Check that the whole link was copied, or ask for a new one.");
  const { personId, issuedBy, ended, expiresAt } = row;
  if (ended === "used")
    throw refusal("was used already", "If that was you, sign in with your passkey. If not, tell an owner at once.");
  const person = await findPersonRow(db, personId);
  // Whoever made a link has seen it, so it is good only while they could make another.
  const isBacked = [personId, COMMAND_LINE].includes(issuedBy) || actsAs(await findPerson(db, issuedBy), "owner");
  if (ended || !person || !isBacked) throw refusal("was withdrawn");
  if (expiresAt <= gate.clock.now()) throw refusal("has expired");
  return { person, issuedBy };
}

/** Succeeds for exactly one caller. */
export async function spendInvitation(gate: Gate, tx: Tx, secret: string): Promise<OpenInvitation> {
  const invitation = await requireInvitation(gate, tx.sql, secret);
  await tx.sql.update(invitations).set({ ended: "used" }).where(openFor(invitation.person.id));
  return invitation;
}
