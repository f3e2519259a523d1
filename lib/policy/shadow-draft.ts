import { TripwireError } from "@/lib/core/errors";
import { policyShadow } from "@/lib/db/schema/policy";
import type { Sql, Tx } from "@/lib/db/sql";
import { parsePolicy, type Policy } from "@/lib/ladder/policy";
import type { Ledger } from "@/lib/ledger/ledger";
import type { Store } from "@/lib/ledger/store";
import { newId } from "@/lib/system/ids";
import { diffPolicies } from "./diff";

export type ShadowDraft = typeof policyShadow.$inferSelect;

export async function findShadowDraft(sql: Sql): Promise<ShadowDraft | undefined> {
  const row = await sql.select().from(policyShadow).get();
  return row && { ...row, policy: parsePolicy(row.policy, "any") };
}

/** Takes the place of any draft that was running. Payments never read it, so it cannot slow or sway one. */
export function startShadow(
  store: Store,
  draft: Pick<ShadowDraft, "baseVersion" | "policy" | "sentences">,
  actor = "owner",
): Promise<ShadowDraft> {
  const { baseVersion, policy, sentences } = draft;
  return store.db.write(async (tx) => {
    const id = newId("sh", tx.now);
    const afterSeq = await store.ledger.note(tx, {
      type: "policy.shadow_started",
      actor,
      data: { id, baseVersion },
    });
    await tx.sql.delete(policyShadow);
    return tx.sql
      .insert(policyShadow)
      .values({ id, startedAt: tx.now, afterSeq, baseVersion, policy, sentences })
      .returning()
      .get();
  });
}

async function end(tx: Tx, ledger: Ledger, { id }: ShadowDraft, promoted: boolean, actor: string): Promise<void> {
  await tx.sql.delete(policyShadow);
  await ledger.note(tx, { type: "policy.shadow_ended", actor, data: { id, promoted } });
}

export function stopShadow(store: Store, actor = "owner"): Promise<void> {
  return store.db.write(async (tx) => {
    const shadow = await findShadowDraft(tx.sql);
    if (!shadow) throw new TripwireError("not_found", "No draft is running as a shadow.");
    await end(tx, store.ledger, shadow, false, actor);
  });
}

/** A draft that goes into force has nothing left to be compared with. */
export async function endShadowOf(tx: Tx, ledger: Ledger, policy: Policy, actor = "owner"): Promise<void> {
  const shadow = await findShadowDraft(tx.sql);
  if (shadow && diffPolicies(shadow.policy, policy).length === 0) await end(tx, ledger, shadow, true, actor);
}
