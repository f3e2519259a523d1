import { eq, sql } from "drizzle-orm";
import { cachedPerCommit } from "@/lib/db/commit-store";
import { batchedUpsertInto, prepared, upsertInto } from "@/lib/db/prepared";
import { payeeHistories, payeeTrust, sealedPayeeTrust } from "@/lib/db/schema/payments";
import { allDone, type Awaitable, type Sql, type Tx } from "@/lib/db/sql";
import { applyTrustSignal, NO_TRUST, type PayeeTrust, type TrustSignal } from "@/lib/ladder/calibration";
import { applyHistoryChange, type HistoryChange, NO_HISTORY, type PayeeHistory } from "@/lib/ladder/history";
import { recorderFor } from "@/lib/ledger/seals";
import type { Store } from "@/lib/ledger/store";

export interface PayeeRecord {
  history: PayeeHistory;
  trust: PayeeTrust;
}

const selectRecord = prepared((db) =>
  db
    .select({ history: payeeHistories.history, trust: payeeTrust.trust })
    .from(sql`(select ${sql.placeholder("payeeGroup")} as name) as wanted`)
    .leftJoin(payeeHistories, eq(payeeHistories.payeeGroup, sql`wanted.name`))
    .leftJoin(payeeTrust, eq(payeeTrust.payeeGroup, sql`wanted.name`)),
);
const records = cachedPerCommit<PayeeRecord>("payee records");
const historyChanges = batchedUpsertInto(payeeHistories, payeeHistories.payeeGroup);
const upsertTrust = upsertInto(payeeTrust, payeeTrust.payeeGroup);

export async function readPayee(db: Sql, payeeGroup: string): Promise<PayeeRecord> {
  const row = await selectRecord(db).get({ payeeGroup });
  return { history: (row?.history ?? NO_HISTORY) as PayeeHistory, trust: (row?.trust ?? NO_TRUST) as PayeeTrust };
}

export function payeeWithin(tx: Tx, payeeGroup: string): Awaitable<PayeeRecord> {
  return records.read(tx, payeeGroup, () => readPayee(tx.sql, payeeGroup));
}

export async function changeHistory(tx: Tx, payeeGroup: string, changes: HistoryChange[]): Promise<void> {
  if (changes.length === 0) return;
  const record = await payeeWithin(tx, payeeGroup);
  const history = changes.reduce(applyHistoryChange, record.history);
  records.set(tx, payeeGroup, { ...record, history });
  historyChanges.add(tx, payeeGroup, { payeeGroup, history });
}

export async function signalTrust(
  store: Store,
  tx: Tx,
  payeeGroup: string,
  signal: TrustSignal,
  source: { actor: string; paymentId?: string },
): Promise<void> {
  const [record, recordChange] = await allDone([
    payeeWithin(tx, payeeGroup),
    recorderFor(store, tx, sealedPayeeTrust, payeeGroup),
  ]);
  const row = { payeeGroup, trust: applyTrustSignal(record.trust, signal, tx.now) };
  records.set(tx, payeeGroup, { ...record, trust: row.trust });
  await upsertTrust(tx.sql, row);
  const data = { payeeGroup, signal, paymentId: source.paymentId };
  await recordChange(row, { type: "payee.signalled", actor: source.actor, data });
}
