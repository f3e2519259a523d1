import { sql } from "drizzle-orm";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { packagePath } from "@/lib/system/package-path";
import { allDone, type Tx, valueOf } from "./sql";

/** Drizzle's own runner looks before it locks, so two instances starting together would both apply a migration. */
export async function migrate(tx: Tx): Promise<void> {
  const migrations = readMigrationFiles({ migrationsFolder: packagePath("drizzle") });
  await tx.sql.run(
    sql`CREATE TABLE IF NOT EXISTS __drizzle_migrations (id INTEGER PRIMARY KEY, hash TEXT NOT NULL, created_at NUMERIC)`,
  );
  const applied = await valueOf(tx.sql, sql<number>`(SELECT count(*) FROM __drizzle_migrations)`);
  if (applied > migrations.length) throw new Error("a newer release of Tripwire wrote it; upgrade this one");
  for (const { sql: statements, hash, folderMillis } of migrations.slice(applied)) {
    await allDone(statements.map((statement) => tx.sql.run(sql.raw(statement))));
    await tx.sql.run(sql`INSERT INTO __drizzle_migrations (hash, created_at) VALUES (${hash}, ${folderMillis})`);
  }
}
