import { desc, type SQL } from "drizzle-orm";
import type { SQLiteTable } from "drizzle-orm/sqlite-core";
import { cachedPerCommit } from "@/lib/db/commit-store";
import { placeholdersFor, prepared } from "@/lib/db/prepared";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import type { SealedTable, StoredRow } from "@/lib/db/seal";
import type { Awaitable, Sql, Tx } from "@/lib/db/sql";
import { digestRow, GENESIS, hashEvent, type Head, subjectOf } from "./chain";

export interface EventDraft {
  /** `noun.verb`, such as `payment.submitted`. */
  type: string;
  /** "owner", "system", or `agent:<id>`. */
  actor: string;
  topic?: string;
  /** Anyone who may read the ledger sees this: no secrets. */
  data?: Record<string, unknown>;
}

const heads = cachedPerCommit<Head>("ledger head");

const selectHead = prepared((sql) =>
  sql
    .select({ seq: ledgerEvents.seq, hash: ledgerEvents.hash })
    .from(ledgerEvents)
    .orderBy(desc(ledgerEvents.seq))
    .limit(1),
);
const insertEvent = prepared((sql) => sql.insert(ledgerEvents).values(placeholdersFor(ledgerEvents)));

export async function readHead(sql: Sql): Promise<Head> {
  return (await selectHead(sql).get()) ?? GENESIS;
}

/** Newest first. */
export function latestEvents(sql: Sql, where?: SQL, limit = 1): Promise<(typeof ledgerEvents.$inferSelect)[]> {
  return sql.select().from(ledgerEvents).where(where).orderBy(desc(ledgerEvents.seq)).limit(limit);
}

/** The append-only record, chained with a key that the database does not hold. */
export class Ledger {
  constructor(readonly key: Buffer) {}

  head(tx: Tx): Awaitable<Head> {
    return heads.read(tx, "", () => readHead(tx.sql));
  }

  /** Records something that changed no sealed row. Returns the event's sequence number. */
  note(tx: Tx, event: EventDraft): Promise<number> {
    return this.append(tx, event, null, null);
  }

  /** Records a change with the row as it now stands: every column, as a select would return it. */
  seal<Table extends SQLiteTable>(
    tx: Tx,
    table: SealedTable<Table>,
    row: StoredRow<Table>,
    event: EventDraft,
  ): Promise<number> {
    return this.append(tx, event, subjectOf(table, Reflect.get(row, table.key)), digestRow(table, row));
  }

  /** Records that the row with this key was deleted, or with "*" that every row was. */
  sealRemoval(tx: Tx, table: SealedTable, key: string | number, event: EventDraft): Promise<number> {
    return this.append(tx, event, subjectOf(table, key), null);
  }

  private async append(tx: Tx, draft: EventDraft, subject: string | null, digest: string | null): Promise<number> {
    if (!heads.peek(tx, "")) await this.head(tx);
    // Nothing may be awaited between reading the head and moving it.
    const previous = heads.peek(tx, "") ?? GENESIS;
    const { type, actor, topic = null } = draft;
    const data = JSON.stringify(draft.data ?? {});
    const event = { seq: previous.seq + 1, at: tx.now, type, actor, topic, subject, digest, data };
    const hash = hashEvent(this.key, previous.hash, event);
    heads.set(tx, "", { seq: event.seq, hash });

    await insertEvent(tx.sql).send({ ...event, hash });
    return event.seq;
  }
}
