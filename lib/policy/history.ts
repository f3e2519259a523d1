import { desc, eq, lt } from "drizzle-orm";
import { isoTime } from "@/lib/core/time";
import { pageOf } from "@/lib/db/paging";
import { policyVersions } from "@/lib/db/schema/policy";
import type { Sql } from "@/lib/db/sql";
import { type Change, diffPolicies } from "./diff";
import { type PolicyVersion, withDefaults } from "./versions";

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
    return {
      version,
      at: isoTime(at),
      by,
      source,
      changes: previous ? diffPolicies(previous.policy, policy, sentences) : [],
    };
  });
  return { versions, nextCursor };
}
