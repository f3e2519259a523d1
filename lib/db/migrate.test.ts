import { join } from "node:path";
import { readMigrationFiles } from "drizzle-orm/migrator";
import Engine from "libsql";
import { expect, test } from "vitest";
import { scratchFolder, testStore } from "@/e2e/support/store";
import { packagePath } from "@/lib/system/package-path";
import { agentRuns } from "./schema/payout-agent";
import { bankEvents } from "./schema/payouts";

/** A database with the first release's tables, holding these rows. */
function firstReleaseWith(rows: string) {
  const path = join(scratchFolder(), "old.db");
  const [initial] = readMigrationFiles({ migrationsFolder: packagePath("drizzle") });
  const engine = new Engine(path);
  engine.exec(`${initial!.sql.join("")};
    create table __drizzle_migrations (id integer primary key, hash text not null, created_at numeric);
    insert into __drizzle_migrations values (1, '${initial!.hash}', ${initial!.folderMillis}); ${rows}`);
  engine.close();
  return testStore(path);
}

test("a row whose incident was deleted by hand is kept, and no more like it can be added", async () => {
  const { db } = await firstReleaseWith("insert into bank_events values ('a', 'paid', 'inc_gone', 'applied', 1)");
  const [orphan] = await db.read.select().from(bankEvents);
  expect(orphan).toMatchObject({ id: "a", incidentId: "inc_gone" });
  const error = await db
    .write((tx) => tx.sql.insert(bankEvents).values({ ...orphan!, id: "b" }))
    .catch((thrown) => thrown);
  expect(error.cause.message).toContain("FOREIGN KEY");
});

test("only a run that was under way keeps its lease", async () => {
  const { db } = await firstReleaseWith(`
    insert into agent_runs (id, started_at, brief, started_by, actor, state, lease_until)
    values ('a', 1, 'work', 'owner', 'agent:a', 'finished', 31), ('b', 2, 'work', 'owner', 'agent:a', 'running', 32);
    insert into agent_steps (run_id, step) values ('a', '{}')`);
  expect(await db.read.select().from(agentRuns)).toMatchObject([{ leaseUntil: null }, { leaseUntil: 32 }]);
});
