import { eq, max } from "drizzle-orm";
import { policyVersions } from "@/lib/db/schema/policy";
import { prepared, remembered, type Sql, type Tx } from "@/lib/db/sql";
import { compileRules, type Rules } from "@/lib/ladder/rules";

const selectVersion = prepared((sql) =>
  sql
    .select({ version: max(policyVersions.version) })
    .from(policyVersions)
    .prepare(),
);

/** The database says which version is in force, every time. Only the work of compiling it is kept. */
export class RulesInForce {
  private compiled: Rules | undefined;

  async read(sql: Sql): Promise<Rules> {
    const version = (await selectVersion(sql).get())?.version ?? 0;
    if (this.compiled?.version === version) return this.compiled;
    const row = await sql.select().from(policyVersions).where(eq(policyVersions.version, version)).get();
    if (!row) throw new Error("The database holds no policy");
    this.compiled = compileRules(row.policy, version);
    return this.compiled;
  }

  within(tx: Tx): Promise<Rules> {
    return remembered(tx, "policy version", () => this.read(tx.sql));
  }
}
