import { TripwireError } from "@/lib/core/errors";
import { canonicalJson } from "@/lib/core/json";
import { faultsIn } from "@/lib/core/validation";
import { ROLES, sealedPeople } from "@/lib/db/schema/identity";
import type { Sql, Tx } from "@/lib/db/sql";
import { requireAsSealed } from "@/lib/ledger/seals";
import { newId } from "@/lib/system/ids";
import type { Gate } from "./gate";
import { COMMAND_LINE, issueInvitation, withdrawInvitations } from "./invitations";
import { checkCodeOf, dropPasskeysOf, holderOf, listPasskeys } from "./passkeys";
import { listPeople, type PersonRow, principalOf, requirePersonRow, savePerson } from "./people";
import { actsAs, OWNER } from "./principal";

const MAX_PEOPLE = 100;

export type Post = Pick<PersonRow, "name" | "role" | "limitMicros">;

export interface Member extends PersonRow {
  /** Of their passkeys. Null until they have one. */
  checkCode: string | null;
}

export async function listMembers(gate: Gate, db: Sql): Promise<Member[]> {
  const passkeys = await listPasskeys(db);
  return (await listPeople(db)).map((row) => {
    const held = passkeys.filter((passkey) => holderOf(passkey) === row.id);
    return { ...row, checkCode: held.length > 0 ? checkCodeOf(gate, held) : null };
  });
}

export async function requireMember(gate: Gate, db: Sql, id: string): Promise<Member> {
  const [row, held] = [await requirePersonRow(db, id), await listPasskeys(db, id)];
  return { ...row, checkCode: held.length > 0 ? checkCodeOf(gate, held) : null };
}

/** The first owner signs in with the token, so needs no passkey to have joined. */
export const hasJoined = ({ id, checkCode }: Member): boolean => id === OWNER.id || checkCode !== null;

/** Whether the change lets them approve what they could not before. */
export function widensApproval(from: Post, to: Post): boolean {
  if (!actsAs(to, "approver")) return false;
  return (
    ROLES.indexOf(to.role) > ROLES.indexOf(from.role) || (to.limitMicros ?? Infinity) > (from.limitMicros ?? Infinity)
  );
}

const invalid = faultsIn("The person");

/** A name as the eye takes it. */
function fold(name: string): string {
  const visible = name.normalize("NFKC").replace(/\p{Default_Ignorable_Code_Point}/gu, "");
  return visible.replace(/\s+/g, " ").trim().toLowerCase();
}

/** The record names these too, and they are not people. */
const NOT_PEOPLE = ["system", COMMAND_LINE];

/** Refuses a post that `id`, or a newcomer, cannot be given. With no post, it refuses their removal. */
export async function checkPost(gate: Gate, db: Sql, post: Post | undefined, id?: string): Promise<void> {
  if (!gate.config.ownerToken) {
    throw new TripwireError("wrong_state", "In the open demo everyone is the owner. Set TRIPWIRE_OWNER_TOKEN first.");
  }
  const others = (await listMembers(gate, db)).filter((member) => member.id !== id);
  if (post?.role !== "owner" && id && !others.some((other) => hasJoined(other) && principalOf(other).role === "owner"))
    throw new TripwireError(
      "wrong_state",
      "This is the last owner. Make someone else an owner first, and let them join.",
    );
  if (!post) return;
  if (post.limitMicros !== null && post.role !== "approver") throw invalid("limitUsd", "is only for an approver");
  if (fold(post.name) === "") throw invalid("name", "must hold something that can be seen");
  if ([...NOT_PEOPLE, ...others.map(({ name }) => fold(name))].includes(fold(post.name)))
    throw invalid("name", "is someone else's, and a receipt must tell the two apart");
  if (others.length >= MAX_PEOPLE)
    throw new TripwireError("wrong_state", `There are ${MAX_PEOPLE} people already. Remove one first.`);
}

export function addPerson(gate: Gate, post: Post, actor: string): Promise<{ id: string; invitation: string }> {
  return gate.db.write(async (tx) => {
    await checkPost(gate, tx.sql, post);
    const row = { id: newId("per", tx.now), ...post, unconfirmed: false, createdAt: tx.now, removedAt: null };
    await savePerson(gate, tx, row, "added", actor);
    return { id: row.id, invitation: await issueInvitation(gate, tx, row.id, actor) };
  });
}

/** For a link that lapsed or a device that was lost. The passkey made with it replaces all that they have. */
export function inviteAgain(gate: Gate, id: string, actor: string): Promise<string> {
  return gate.db.write(async (tx) => {
    await requirePersonRow(tx.sql, id);
    if (id === OWNER.id || id === actor) {
      const fix = id === actor ? "Add a passkey of your own under Settings." : "They sign in with the owner token.";
      throw new TripwireError("wrong_state", `This person needs no invitation. ${fix}`);
    }
    return issueInvitation(gate, tx, id, actor);
  });
}

/** What was judged to need no quorum, or was put to one, holds only for the person as they were then. */
export async function requireUnchanged(gate: Gate, db: Sql, seen: Member): Promise<PersonRow> {
  const current = await requireMember(gate, db, seen.id);
  if (canonicalJson(current) !== canonicalJson(seen))
    throw new TripwireError("stale", `${current.name} has changed since this was asked. Look again.`);
  await requireAsSealed(gate, db, sealedPeople, seen.id);
  const { checkCode, ...row } = current;
  return row;
}

/**
 * Whoever used someone's link could pass on a link for a second device, and both would then read out the same check
 * code. So it vouches for a person only while they have a single passkey.
 */
export async function requireOnePasskey(db: Sql, { id, name }: Member): Promise<void> {
  const { length } = await listPasskeys(db, id);
  if (length <= 1) return;
  const problem = `${name} has ${length} passkeys, and a check code cannot show that all are theirs.`;
  throw new TripwireError("wrong_state", `${problem} Ask them to remove all but one, and to add others afterwards.`);
}

export async function changePerson(gate: Gate, tx: Tx, seen: Member, post: Post, actor: string): Promise<PersonRow> {
  const row = await requireUnchanged(gate, tx.sql, seen);
  await checkPost(gate, tx.sql, post, row.id);
  // A link made before they were vouched for would bring in a passkey that nobody vouched for.
  if (seen.checkCode && widensApproval(row, post)) await withdrawInvitations(tx, row.id);
  const unconfirmed = row.unconfirmed && actsAs(post, "approver");
  return savePerson(gate, tx, { ...row, ...post, unconfirmed }, "changed", actor);
}

export async function confirmPerson(gate: Gate, tx: Tx, seen: Member, actor: string): Promise<PersonRow> {
  const row = await requireUnchanged(gate, tx.sql, seen);
  if (!row.unconfirmed) throw new TripwireError("wrong_state", `${row.name} is not waiting to be confirmed.`);
  await requireOnePasskey(tx.sql, seen);
  await withdrawInvitations(tx, row.id);
  return savePerson(gate, tx, { ...row, unconfirmed: false }, "confirmed", actor);
}

/** Their passkeys, sessions and invitations end in the same commit. The row stays, so that the record can name them. */
export async function removePerson(gate: Gate, tx: Tx, id: string, actor: string): Promise<void> {
  const row = await requirePersonRow(tx.sql, id);
  await checkPost(gate, tx.sql, undefined, id);
  await dropPasskeysOf(gate, tx, id, actor);
  await savePerson(gate, tx, { ...row, removedAt: tx.now }, "removed", actor);
}
