import { desc } from "drizzle-orm";
import { prepared } from "@/lib/db/prepared";
import { policyVersions } from "@/lib/db/schema/policy";
import type { Awaitable, Sql, Tx } from "@/lib/db/sql";
import { compileRules, type Rules } from "@/lib/ladder/rules";
import { cachedRules, findVersion } from "./versions";

const selectVersion = prepared((sql) =>
  sql
    .select({ version: policyVersions.version, at: policyVersions.at })
    .from(policyVersions)
    .orderBy(desc(policyVersions.version))
    .limit(1),
);

/** The database says which version is in force, every time. Only the work of compiling it is kept. */
export class RulesInForce {
  /** With its time, because a version whose commit failed leaves its number to the next. */
  private compiled: { at: number; rules: Rules } | undefined;

  async read(sql: Sql): Promise<Rules> {
    const { version = 0, at } = (await selectVersion(sql).get()) ?? {};
    if (this.compiled?.rules.version === version && this.compiled.at === at) return this.compiled.rules;
    const row = await findVersion(sql, version);
    if (!row) throw new Error("The database holds no policy");
    this.compiled = { at: row.at, rules: compileRules(row.policy, version) };
    return this.compiled.rules;
  }

  within(tx: Tx): Awaitable<Rules> {
    return cachedRules.read(tx, "", () => this.read(tx.sql));
  }
}
