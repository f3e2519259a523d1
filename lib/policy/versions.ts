import { desc, eq, inArray, lt } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { fingerprintOf } from "@/lib/core/json";
import { isoTime } from "@/lib/core/time";
import { cachedPerCommit } from "@/lib/db/commit-store";
import { pageOf } from "@/lib/db/paging";
import {
  mandates,
  policyPreviews,
  policyShadow,
  policyVersions,
  sealedMandates,
  sealedPolicyVersions,
} from "@/lib/db/schema/policy";
import type { Sql, Tx } from "@/lib/db/sql";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { parsePolicy } from "@/lib/ladder/policy";
import { weakenedBy } from "@/lib/ladder/quorum";
import type { Rules } from "@/lib/ladder/rules";
import type { Ledger } from "@/lib/ledger/ledger";
import type { Store } from "@/lib/ledger/store";
import type { BareHosts } from "@/lib/screening/payee";
import { type Change, diffPolicies } from "./diff";
import { readPolicyFile } from "./file";

export const cachedRules = cachedPerCommit<Rules>("rules in force");

export type PolicyVersion = typeof policyVersions.$inferSelect;

const STARTING_SOURCES: PolicyVersion["source"][] = ["default", "file"];

/** Whether a changed policy file would replace this version at the next start. */
export function yieldsToFile({ source }: Pick<PolicyVersion, "source">): boolean {
  return STARTING_SOURCES.includes(source);
}

/** A version saved by an older release gains the defaults of the fields added since. */
function withDefaults(row: PolicyVersion): PolicyVersion {
  return { ...row, policy: parsePolicy(row.policy, "any") };
}

export async function newestVersion(sql: Sql): Promise<PolicyVersion | undefined> {
  const [row] = await sql.select().from(policyVersions).orderBy(desc(policyVersions.version)).limit(1);
  return row && withDefaults(row);
}

export async function currentVersion(sql: Sql): Promise<PolicyVersion> {
  const row = await newestVersion(sql);
  if (!row) throw new TripwireError("unavailable", "There is no policy yet. Start Tripwire once to load one.");
  return row;
}

const PAGE_SIZE = 10;

export interface VersionEntry extends Pick<PolicyVersion, "version" | "by" | "source"> {
  at: string;
  /** From the version before it. The first has none. */
  changes: Change[];
}

export async function findVersion(sql: Sql, version: number): Promise<PolicyVersion | undefined> {
  const row = await sql.select().from(policyVersions).where(eq(policyVersions.version, version)).get();
  return row && withDefaults(row);
}

/** Newest first, from the one below `cursor`. */
export async function listVersions(
  sql: Sql,
  cursor?: number,
): Promise<{ versions: VersionEntry[]; nextCursor: number | null }> {
  const found = await sql
    .select()
    .from(policyVersions)
    .where(cursor === undefined ? undefined : lt(policyVersions.version, cursor))
    .orderBy(desc(policyVersions.version))
    .limit(PAGE_SIZE + 1);
  const rows = found.map(withDefaults);
  // The row past the page is what the last one is compared with.
  const { items, nextCursor } = pageOf(rows, PAGE_SIZE, ({ version }) => version);
  const versions = items.map(({ version, at, by, source, policy, sentences }, index) => {
    const previous = rows[index + 1];
    const changes = previous ? diffPolicies(previous.policy, policy, sentences) : [];
    return { version, at: isoTime(at), by, source, changes };
  });
  return { versions, nextCursor };
}

/** Puts a policy in force from the next payment on. */
export async function addVersion(
  tx: Tx,
  ledger: Ledger,
  draft: Omit<PolicyVersion, "version" | "at">,
  data: Record<string, unknown> = {},
  actor = yieldsToFile(draft) ? "system" : "owner",
): Promise<PolicyVersion> {
  const row = await tx.sql
    .insert(policyVersions)
    .values({ ...draft, at: tx.now })
    .returning()
    .get();
  cachedRules.forget(tx, "");
  await ledger.seal(tx, sealedPolicyVersions, row, {
    type: "policy.changed",
    actor,
    data: { version: row.version, source: row.source, ...data },
  });
  return row;
}

/** Says which policy is in force when the file and the owner's applied rules disagree. */
function overriddenFileNotice(file: string, inForce: PolicyVersion): string {
  return (
    `${file} is not in force: it differs from version ${inForce.version}, applied on ${isoTime(inForce.at)}, which wins. ` +
    `To use the file, run: tripwire policy apply ${file}`
  );
}

/** Why a policy that would lower a quorum was not put in force. */
export const NEEDS_QUORUM =
  "Lowering a quorum takes that quorum, on the Policy page. If it cannot be met, run: tripwire people lift-quorum";

/** The file is the starting point. Once the owner has applied rules, those win over it. */
export async function adoptStartingPolicy(
  store: Store,
  { file, live, bareHosts }: { file?: string; live: boolean; bareHosts: BareHosts },
): Promise<{ notice?: string }> {
  const policy = file ? readPolicyFile(file, bareHosts) : demoPolicy();
  return store.db.write(async (tx) => {
    const newest = await newestVersion(tx.sql);
    if (!newest && !file && live) {
      const fix = "Copy policy.example.json to policy.json, edit it, and set POLICY_FILE=policy.json.";
      throw new TripwireError("invalid_request", `The first live start needs a policy. ${fix}`);
    }
    if (newest) {
      if (!file && newest.source !== "default") return {};
      if (fingerprintOf(newest.policy) === fingerprintOf(policy)) return {};
      if (file && !yieldsToFile(newest)) return { notice: overriddenFileNotice(file, newest) };
      if (weakenedBy(newest.policy, policy).length > 0)
        return { notice: `${file ?? "The demo policy"} is not in force. ${NEEDS_QUORUM}` };
    }
    const origin = file
      ? ({ source: "file", by: "policy file" } as const)
      : ({ source: "default", by: "demo" } as const);
    await addVersion(tx, store.ledger, { ...origin, policy, sentences: {} });
    return {};
  });
}

/** The demo's reset: applied rules, mandates and drafts go. Earlier versions stay, so no number is used twice. */
export async function resetToStartingPolicy(tx: Tx, ledger: Ledger, { keepsQuorum = false } = {}): Promise<void> {
  await tx.sql.delete(policyPreviews);
  await tx.sql.delete(policyShadow);
  const { rowsAffected } = await tx.sql.delete(mandates);
  if (rowsAffected > 0) await ledger.sealRemoval(tx, sealedMandates, "*", { type: "mandate.cleared", actor: "owner" });

  const [starting] = await tx.sql
    .select()
    .from(policyVersions)
    .where(inArray(policyVersions.source, STARTING_SOURCES))
    .orderBy(desc(policyVersions.version))
    .limit(1);
  const newest = await currentVersion(tx.sql);
  if (!starting || starting.version === newest.version) return;
  const isKept = keepsQuorum && weakenedBy(newest.policy, starting.policy).length > 0;
  const policy = isKept ? { ...starting.policy, approvals: newest.policy.approvals } : starting.policy;
  await addVersion(tx, ledger, { source: starting.source, by: "demo reset", policy, sentences: {} });
}

/** The way out of a quorum that cannot be met, for whoever holds the server. Returns the version that is then in force. */
export function liftQuorum({ db, ledger }: Store, by: string): Promise<PolicyVersion> {
  return db.write(async (tx) => {
    const { source, sentences, policy: inForce } = await currentVersion(tx.sql);
    const { approvals, ...policy } = inForce;
    if (!approvals?.length) throw new TripwireError("wrong_state", "The policy in force has no approvals rule.");
    const draft = { source: source === "rollback" ? "applied" : source, by, policy, sentences } as const;
    return addVersion(tx, ledger, draft, { by, lifted: approvals, loosens: true }, by);
  });
}
