import { eq, isNull, type SQL } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { passkeyChallenges, passkeys, sealedPasskeys, sessions } from "@/lib/db/schema/identity";
import type { Sql, Tx } from "@/lib/db/sql";
import type { Store } from "@/lib/ledger/store";
import { digestOf, type Gate } from "./gate";
import { withdrawInvitations } from "./invitations";
import { OWNER } from "./principal";

export type Passkey = typeof passkeys.$inferSelect;

export const holderOf = ({ personId }: Passkey): string => personId ?? OWNER.id;

function heldBy(personId: string | undefined): SQL | undefined {
  if (personId === undefined) return undefined;
  return personId === OWNER.id ? isNull(passkeys.personId) : eq(passkeys.personId, personId);
}

/** One person's, or everyone's. */
export function listPasskeys(db: Sql, personId?: string): Promise<Passkey[]> {
  return db.select().from(passkeys).where(heldBy(personId)).orderBy(passkeys.createdAt, passkeys.id);
}

export async function hasPasskey(db: Sql, personId?: string): Promise<boolean> {
  return (await db.select({ id: passkeys.id }).from(passkeys).where(heldBy(personId)).limit(1).get()) !== undefined;
}

/**
 * What a person reads out to show that these passkeys are theirs, and not those of someone else who saw their
 * invitation. It is keyed, so nobody can make a passkey to fit one.
 */
export function checkCodeOf(gate: Gate, held: Passkey[]): string {
  const digest = digestOf(gate, JSON.stringify(["check code", held.map(({ publicKey }) => publicKey)]));
  return `${digest.slice(0, 4)}-${digest.slice(4, 8)}`.toUpperCase();
}

/** WebAuthn's relying party id. */
export function siteOf(origin: string): string {
  return new URL(origin).hostname;
}

/** Whatever the passkey signed in, or asked to add, ends with it. */
async function drop({ ledger }: Store, tx: Tx, passkey: Passkey, actor: string): Promise<void> {
  const { id, name } = passkey;
  await tx.sql.delete(passkeys).where(eq(passkeys.id, id));
  await tx.sql.delete(sessions).where(eq(sessions.passkeyId, id));
  await withdrawInvitations(tx, holderOf(passkey));
  await ledger.sealRemoval(tx, sealedPasskeys, id, { type: "passkey.removed", actor, data: { name } });
}

export async function dropPasskeysOf(store: Store, tx: Tx, personId: string, actor: string): Promise<number> {
  const held = await listPasskeys(tx.sql, personId);
  for (const passkey of held) await drop(store, tx, passkey, actor);
  return held.length;
}

/** A person removes only their own. */
export function removePasskey(store: Store, id: string, personId: string): Promise<void> {
  return store.db.write(async (tx) => {
    const held = await listPasskeys(tx.sql, personId);
    const passkey = held.find((other) => other.id === id);
    if (!passkey) throw new TripwireError("not_found", "You have no passkey with this id. It may be removed already.");
    if (held.length === 1 && personId !== OWNER.id)
      throw new TripwireError("wrong_state", "This passkey is your only way to sign in. Add another first.");
    await drop(store, tx, passkey, personId);
  });
}

/**
 * Removes the first owner's. The lost device is probably still signed in, so every session ends too. Returns how many
 * were removed.
 */
export function resetPasskeys(store: Store, actor: string): Promise<number> {
  return store.db.write(async (tx) => {
    const removed = await dropPasskeysOf(store, tx, OWNER.id, actor);
    await tx.sql.delete(passkeyChallenges);
    await tx.sql.delete(sessions);
    await store.ledger.note(tx, { type: "passkey.reset", actor, data: { removed } });
    return removed;
  });
}
