import { eq } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { passkeyChallenges, passkeys, sealedPasskeys, sessions } from "@/lib/db/schema/identity";
import type { Sql } from "@/lib/db/sql";
import type { Store } from "@/lib/ledger/store";

export type Passkey = typeof passkeys.$inferSelect;

export function listPasskeys(db: Sql): Promise<Passkey[]> {
  return db.select().from(passkeys).orderBy(passkeys.createdAt, passkeys.id);
}

export async function hasPasskey(db: Sql): Promise<boolean> {
  return (await db.select({ id: passkeys.id }).from(passkeys).limit(1).get()) !== undefined;
}

/** WebAuthn's relying party id. */
export function siteOf(origin: string): string {
  return new URL(origin).hostname;
}

export function removePasskey({ db, ledger }: Store, id: string, actor: string): Promise<void> {
  return db.write(async (tx) => {
    const [removed] = await tx.sql.delete(passkeys).where(eq(passkeys.id, id)).returning();
    if (!removed) throw new TripwireError("not_found", "There is no passkey with this id. It may be removed already.");
    await ledger.sealRemoval(tx, sealedPasskeys, id, { type: "passkey.removed", actor, data: { name: removed.name } });
  });
}

/** For a lost device, which is probably still signed in, so every session ends too. Returns how many were removed. */
export function resetPasskeys({ db, ledger }: Store, actor: string): Promise<number> {
  return db.write(async (tx) => {
    const { rowsAffected: removed } = await tx.sql.delete(passkeys);
    await tx.sql.delete(passkeyChallenges);
    await tx.sql.delete(sessions);
    await ledger.sealRemoval(tx, sealedPasskeys, "*", { type: "passkey.reset", actor, data: { removed } });
    return removed;
  });
}
