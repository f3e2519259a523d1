import { sql } from "drizzle-orm";
import { type MigrationMeta, readMigrationFiles } from "drizzle-orm/migrator";
import { packagePath } from "@/lib/system/package-path";
import { allDone, type Sql, type Tx, valueOf } from "./sql";

/** A table that is there only while a backup is being loaded into a remote database. */
export const UNFINISHED_RESTORE = "unfinished_restore";

/** The database is sound, and only this program is too old for it. */
export class NewerDatabase extends Error {}

async function hasTable(db: Sql, name: string): Promise<boolean> {
  return Boolean(await valueOf(db, sql`EXISTS (SELECT 1 FROM sqlite_schema WHERE name = ${name})`));
}

/** Other programs that use Drizzle keep a table of the same name, so its rows are compared and not only counted. */
async function pendingMigrations(db: Sql): Promise<MigrationMeta[]> {
  const migrations = readMigrationFiles({ migrationsFolder: packagePath("drizzle") });
  if (await hasTable(db, UNFINISHED_RESTORE)) throw new Error("a restore into it has not finished");
  if (!(await hasTable(db, "__drizzle_migrations"))) return migrations;
  const applied = await db
    .select({ madeAt: sql<number>`created_at` })
    .from(sql`__drizzle_migrations`)
    .orderBy(sql`created_at`);
  const isOurs = migrations
    .slice(0, applied.length)
    .every(({ folderMillis }, at) => folderMillis === applied[at]?.madeAt);
  if (!isOurs) throw new Error("another program, or a build of Tripwire with other tables, wrote it");
  if (applied.length > migrations.length) throw new NewerDatabase("a newer release of Tripwire wrote it");
  return migrations.slice(applied.length);
}

/** Only reads, so a database that is refused is left as it was. */
export async function needsMigrating(db: Sql): Promise<boolean> {
  return (await pendingMigrations(db)).length > 0;
}

/** How many migrations the database has had. None, if it is new. */
export async function schemaVersionOf(db: Sql): Promise<number> {
  const isUsed = await hasTable(db, "__drizzle_migrations");
  return isUsed ? valueOf(db, sql<number>`(SELECT count(*) FROM __drizzle_migrations)`) : 0;
}

/** Looks again under the lock. Drizzle's own runner does not, so two instances starting together would both migrate. */
export async function migrate(tx: Tx): Promise<void> {
  await tx.sql.run(
    sql`CREATE TABLE IF NOT EXISTS __drizzle_migrations (id INTEGER PRIMARY KEY, hash TEXT NOT NULL, created_at NUMERIC)`,
  );
  // SQLite alters a table by copying and dropping it, which rows that refer to it would forbid. The usual
  // `foreign_keys = OFF` does nothing inside a transaction; turning this off again forgets what it deferred.
  await tx.sql.run(sql`PRAGMA defer_foreign_keys = ON`);
  for (const { sql: statements, hash, folderMillis } of await pendingMigrations(tx.sql)) {
    await allDone(statements.map((statement) => tx.sql.run(sql.raw(statement))));
    await tx.sql.run(sql`INSERT INTO __drizzle_migrations (hash, created_at) VALUES (${hash}, ${folderMillis})`);
  }
  await tx.sql.run(sql`PRAGMA defer_foreign_keys = OFF`);
}
