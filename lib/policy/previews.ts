import { desc, eq, lt, notInArray, or } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { DAY } from "@/lib/core/time";
import { policyPreviews } from "@/lib/db/schema/policy";
import type { Sql } from "@/lib/db/sql";
import type { Policy } from "@/lib/ladder/policy";
import { weakenedBy } from "@/lib/ladder/quorum";
import type { Store } from "@/lib/ledger/store";
import { newId } from "@/lib/system/ids";
import { type Change, diffPolicies, type Sentences, sentencesAfter } from "./diff";
import type { Unsupported } from "./english/draft";
import { addVersion, currentVersion, findVersion, NEEDS_QUORUM, type PolicyVersion } from "./versions";
import { endShadowOf } from "./shadow-draft";

const PREVIEW_LIFETIME_MS = DAY;
const PREVIEWS_KEPT = 200;

/** Where a draft came from, and what became of the words that it does not hold. */
export interface Account {
  origin: "english" | "policy" | "removal" | "rollback" | "shadow";
  /** The earlier version that it brings back. */
  restores?: number;
  text?: string;
  compiler?: string;
  /** "mock" when the offline compiler read the text. */
  mode: "live" | "mock";
  costUsd: number;
  latencyMs: number;
  unsupported: Unsupported[];
  alreadyInForce: string[];
}

export interface Preview extends Account {
  id: string;
  baseVersion: number;
  policy: Policy;
  changes: Change[];
  loosens: boolean;
  sentences: Sentences;
}

export interface Proposal extends Partial<Account> {
  origin: Account["origin"];
  policy: Policy;
  sentences?: Sentences;
}

function previewOf(row: typeof policyPreviews.$inferSelect, base: Policy): Preview {
  const { id, baseVersion, policy, sentences } = row;
  const changes = diffPolicies(base, policy, sentences);
  const loosens = changes.some((change) => change.loosens);
  return { id, baseVersion, changes, loosens, policy, sentences, ...(row.account as Account) };
}

/** Changes nothing: it keeps the draft, so that what is applied is exactly what was shown. */
export async function savePreview(store: Store, base: PolicyVersion, proposal: Proposal): Promise<Preview> {
  const { policy, sentences = {}, ...given } = proposal;
  const account: Account = { mode: "live", costUsd: 0, latencyMs: 0, unsupported: [], alreadyInForce: [], ...given };
  const row = await store.db.write(async ({ sql, now }) => {
    const newest = sql
      .select({ id: policyPreviews.id })
      .from(policyPreviews)
      .orderBy(desc(policyPreviews.createdAt))
      .limit(PREVIEWS_KEPT);
    await sql
      .delete(policyPreviews)
      .where(or(lt(policyPreviews.createdAt, now - PREVIEW_LIFETIME_MS), notInArray(policyPreviews.id, newest)));
    const values = { id: newId("pv", now), createdAt: now, baseVersion: base.version, policy, sentences, account };
    return sql.insert(policyPreviews).values(values).returning().get();
  });
  return previewOf(row, base.policy);
}

export async function findPreview({ db, clock }: Store, id: string): Promise<Preview | undefined> {
  const row = await db.read.select().from(policyPreviews).where(eq(policyPreviews.id, id)).get();
  if (!row || row.createdAt < clock.now() - PREVIEW_LIFETIME_MS) return undefined;
  const base = await findVersion(db.read, row.baseVersion);
  return base && previewOf(row, base.policy);
}

export async function requirePreview(store: Store, id: string): Promise<Preview> {
  const preview = await findPreview(store, id);
  if (!preview) throw new TripwireError("not_found", "There is no such preview. Previews last a day; make a new one.");
  return preview;
}

/** The version in force, provided that it is still the one a draft was made against. */
export async function requireBase(sql: Sql, baseVersion: number | undefined): Promise<PolicyVersion> {
  const current = await currentVersion(sql);
  if (baseVersion === undefined || current.version === baseVersion) return current;
  const problem = `This was made against version ${baseVersion}, and version ${current.version} is now in force.`;
  throw new TripwireError("stale", `${problem} Nothing changed. Make a new preview.`);
}

/** The caller has had the owner confirm it, if it loosens anything. A preview that changes nothing adds no version. */
export function applyPreview(
  store: Store,
  preview: Preview,
  by: string,
  { actor, mayLowerQuorum = false }: { actor?: string; mayLowerQuorum?: boolean } = {},
): Promise<PolicyVersion> {
  return store.db.write(async (tx) => {
    const { policy, changes, loosens, restores } = preview;
    const base = await requireBase(tx.sql, preview.baseVersion);
    if (changes.length === 0) return base;
    if (!mayLowerQuorum && weakenedBy(base.policy, policy).length > 0)
      throw new TripwireError("forbidden", `Nothing changed. ${NEEDS_QUORUM}`);
    await endShadowOf(tx, store.ledger, policy, actor);
    const sentences = sentencesAfter(base, policy, preview.sentences);
    const source = restores === undefined ? "applied" : "rollback";
    const data = { by, changes: changes.length, loosens, restores };
    return addVersion(tx, store.ledger, { by, source, policy, sentences }, data, actor);
  });
}
