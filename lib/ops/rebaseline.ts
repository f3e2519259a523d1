import { getTableName, max } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { walk } from "@/lib/db/paging";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { payments, spendCounters } from "@/lib/db/schema/payments";
import { sealedIncidents } from "@/lib/db/schema/payouts";
import type { SealedTable } from "@/lib/db/seal";
import { SEALED_TABLES } from "@/lib/db/sealed-tables";
import { type Tx } from "@/lib/db/sql";
import { GENESIS, hashEvent } from "@/lib/ledger/chain";
import { readHead } from "@/lib/ledger/ledger";
import type { Store } from "@/lib/ledger/store";
import { keyColumnOf, REBASELINED } from "@/lib/ledger/verify";
import { everyFault } from "@/lib/reports/verify";

const PAGE = 500;
const MAX_LISTED_FAULTS = 100;
const MAX_NOTE_LENGTH = 1000;

export interface Accepted {
  faults: number;
  /** The first hundred. */
  problems: string[];
}

type OnProgress = (doing: string) => void;
type Row = Record<string, unknown>;

async function listFaults(store: Store, tx: Tx, onProgress: OnProgress): Promise<Accepted> {
  const accepted: Accepted = { faults: 0, problems: [] };
  for await (const { problem } of everyFault(store, tx.sql, onProgress)) {
    if (++accepted.faults <= MAX_LISTED_FAULTS) accepted.problems.push(problem);
  }
  return accepted;
}

/** Numbers lost with a cut tail are not used again: payments are keyed by them, and streams resume from them. */
async function unusedSeq({ anchor }: Store, tx: Tx): Promise<number> {
  const anchored = anchor?.read();
  const newest = await tx.sql
    .select({ seq: max(payments.seq) })
    .from(payments)
    .get();
  const { seq } = await readHead(tx.sql);
  return 1 + Math.max(seq, newest?.seq ?? 0, typeof anchored === "object" ? anchored.seq : 0);
}

async function reseal({ ledger }: Store, tx: Tx, table: SealedTable, actor: string): Promise<void> {
  const keyset = { by: keyColumnOf(table), cursorOf: (row: Row) => row[table.key], limit: PAGE };
  const pages = walk<Row, unknown>(tx.sql.select().from(table.table), keyset);
  const data = { text: "Accepted as it stood when the ledger was rebaselined." };
  for await (const page of pages) {
    for (const row of page) {
      const incidentId = table === sealedIncidents ? row.id : row.incidentId;
      const topic = typeof incidentId === "string" ? incidentId : undefined;
      await ledger.seal(tx, table, row, { type: "ledger.resealed", actor, topic, data });
    }
  }
}

/** Accepts a broken record as it stands, in one transaction: starts a new chain, and seals every row again on it. */
export async function rebaseline(
  store: Store,
  actor: string,
  note: string,
  onProgress: OnProgress = () => undefined,
): Promise<Accepted> {
  if (note.trim() === "" || note.length > MAX_NOTE_LENGTH) {
    throw new TripwireError(
      "invalid_request",
      `The note must say what happened, in at most ${MAX_NOTE_LENGTH} characters.`,
    );
  }
  const { accepted, head } = await store.db.write(async (tx) => {
    await tx.store.flushAll();
    const accepted = await listFaults(store, tx, onProgress);
    if (accepted.faults === 0)
      throw new TripwireError("wrong_state", "The ledger verifies, so there is nothing to accept.");
    const data = JSON.stringify({ note: note.trim(), ...accepted });
    const seq = await unusedSeq(store, tx);
    const event = { seq, at: tx.now, type: REBASELINED, actor, topic: REBASELINED, subject: null, digest: null, data };
    await tx.sql.insert(ledgerEvents).values({ ...event, hash: hashEvent(store.ledger.key, GENESIS.hash, event) });
    await tx.store.flushAll();
    for (const table of SEALED_TABLES) {
      onProgress(`Sealing ${getTableName(table.table)}`);
      await reseal(store, tx, table, actor);
    }
    // Each is added up from the payments again when a limit next asks for it.
    await tx.sql.delete(spendCounters);
    return { accepted, head: await store.ledger.head(tx) };
  });
  store.anchor?.write(head);
  return accepted;
}
