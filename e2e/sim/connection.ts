import type { Client, InStatement } from "@libsql/client";
import { drizzle } from "drizzle-orm/libsql";
import Engine from "libsql";
import type { Clock } from "@/lib/common/time";
import { type Database, openDatabase } from "@/lib/db/database";

/** The real database and write queue. Only reading differs: the client would compile each statement on every call. */
export async function connect(path: string, clock: Clock): Promise<Database> {
  const database = await openDatabase({ kind: "file", path }, clock);
  const engine = new Engine(path);
  const compiled = new Map<string, Engine.Statement>();

  async function execute(input: InStatement): Promise<{ rows: unknown[] }> {
    const { sql, args = [] } = typeof input === "string" ? { sql: input } : input;
    const statement = compiled.get(sql) ?? engine.prepare(sql).raw(true);
    compiled.set(sql, statement);
    return { rows: statement.all(Object.values(args)) };
  }

  return {
    ...database,
    read: drizzle({ client: { execute } as unknown as Client }),
    close: () => database.close().finally(() => engine.close()),
  };
}
