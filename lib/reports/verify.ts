import { getTableName, sql } from "drizzle-orm";
import { walk } from "@/lib/db/paging";
import { spendCounters } from "@/lib/db/schema/payments";
import { SEALED_TABLES } from "@/lib/db/sealed-tables";
import { type Sql } from "@/lib/db/sql";
import type { Scope } from "@/lib/ladder/limits";
import { readHead } from "@/lib/ledger/ledger";
import type { Store } from "@/lib/ledger/store";
import { baselineOf, chainFault, type Fault, tableFaults } from "@/lib/ledger/verify";
import { counterHolds } from "@/lib/payments/limits/totals";

export interface Verification {
  ok: boolean;
  events: number;
  /** The event at which the record stops holding; for a row that no event covers, the ledger's end. */
  brokenAt?: number;
  problem?: string;
}

async function counterFault(db: Sql): Promise<Fault | undefined> {
  const { agent, target, startsAt, endsAt } = spendCounters;
  const rowid = sql<number>`rowid`;
  const counters = db.select({ rowid, agent, target, startsAt, endsAt }).from(spendCounters);
  for await (const page of walk(counters, { by: rowid, cursorOf: (row) => row.rowid, limit: 20 })) {
    for (const scope of page as unknown as Scope[]) {
      if (!(await counterHolds(db, scope)))
        return { problem: `The running total of ${scope.target} does not match its payments.` };
    }
  }
  return undefined;
}

/** The chain's first break, then every row that disagrees with its seal, then the first wrong running total. */
export async function* everyFault(store: Store, db: Sql, onProgress: (doing: string) => void): AsyncGenerator<Fault> {
  const { seq: events } = await readHead(db);
  const baseline = await baselineOf(store, db);
  const broken = await chainFault(store, db, (seq) => onProgress(`Checking the chain: ${seq} of ${events} events`));
  if (broken) yield broken;
  for (const table of SEALED_TABLES) {
    onProgress(`Checking ${getTableName(table.table)}`);
    yield* tableFaults(db, table, baseline);
  }
  const miscounted = await counterFault(db);
  if (miscounted) yield miscounted;
}

/** Checks the chain and its anchored head, every sealed table in both directions, and the running totals. */
export async function verifyLedger(
  store: Store,
  onProgress: (doing: string) => void = () => undefined,
): Promise<Verification> {
  const { seq: events } = await readHead(store.db.read);
  for await (const { seq, problem } of everyFault(store, store.db.read, onProgress)) {
    return { ok: false, events, brokenAt: seq ?? events, problem };
  }
  return { ok: true, events };
}
