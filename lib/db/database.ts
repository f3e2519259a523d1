import { createClient } from "@libsql/client";
import { isTripwireError, messageOf, TripwireError } from "@/lib/core/errors";
import type { Clock } from "@/lib/core/time";
import { type ReadConnection, sqlOver, type WriteConnection } from "./connection";
import { openLocalConnection, openLocalReader } from "./local-connection";
import { migrate, needsMigrating, NewerDatabase } from "./migrate";
import { boundedFetch, RemoteConnection, remoteReader } from "./remote-connection";
import type { Sql, Tx } from "./sql";
import { WriteQueue } from "./write-queue";

export type DatabaseLocation = { kind: "file"; path: string } | { kind: "remote"; url: string; authToken?: string };

export interface Database {
  /** For reading only, and never inside a job: it cannot see what the job has written. */
  readonly read: Sql;
  /** Resolves once the job's changes are on disk. A job must not wait for another `write`. */
  write<Result>(job: (tx: Tx) => Promise<Result>): Promise<Result>;
  /** The same for book-keeping that nobody waits for. It shares the next commit, or makes its own after a moment. */
  writeSoon<Result>(job: (tx: Tx) => Promise<Result>): Promise<Result>;
  close(): Promise<void>;
}

async function connect(location: DatabaseLocation): Promise<{ reader: ReadConnection; writer: WriteConnection }> {
  if (location.kind === "remote") {
    const { url, authToken } = location;
    const writer = new RemoteConnection(createClient({ url, authToken, fetch: boundedFetch(1) }));
    return { reader: remoteReader(createClient({ url, authToken, fetch: boundedFetch(3) })), writer };
  }
  const writer = await openLocalConnection(location.path);
  return { reader: openLocalReader(location.path), writer };
}

export function describeLocation(location: DatabaseLocation): string {
  return location.kind === "file" ? location.path : new URL(location.url).host;
}

/** Opens and migrates the database. One that cannot be read is left as it is. */
export async function openDatabase(
  location: DatabaseLocation,
  clock: Clock,
  beforeMigrating?: (read: Sql) => Promise<void>,
): Promise<Database> {
  let database: Database | undefined;
  try {
    const { reader, writer } = await connect(location);
    const queue = new WriteQueue(writer, clock);
    database = {
      read: sqlOver(reader),
      write: (job) => queue.write(job),
      writeSoon: (job) => queue.writeSoon(job),
      close: () => queue.close().finally(() => reader.close()),
    };
    if (!(await needsMigrating(database.read))) return database;
    await beforeMigrating?.(database.read);
    await database.write(migrate);
    return database;
  } catch (cause) {
    await database?.close();
    if (isTripwireError(cause) && cause.code === "wrong_state") throw cause;
    const reason = messageOf(cause instanceof Error && cause.cause ? cause.cause : cause);
    const advice =
      cause instanceof NewerDatabase
        ? "Upgrade this one: any other database lacks what has been spent since."
        : "Restore a backup, or point DATABASE_URL at another database.";
    const fix = `It was left untouched. ${advice}`;
    throw new TripwireError("unavailable", `Cannot open the database ${describeLocation(location)}: ${reason}. ${fix}`);
  }
}
