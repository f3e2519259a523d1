import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { payoutWorld } from "@/e2e/support/payouts";
import { testRuntime } from "@/e2e/support/runtime";
import { tamperWith } from "@/e2e/support/store";
import { approvedPayees, sealedApprovedPayees } from "@/lib/db/schema/payments";
import { digestRow } from "@/lib/ledger/chain";
import type { Store } from "@/lib/ledger/store";
import { REBASELINED } from "@/lib/ledger/verify";
import { ledgerFaults } from "@/lib/payouts/reconcile/ledger-check";
import { verifyLedger } from "@/lib/reports/verify";
import { rebaseline } from "./rebaseline";

const tamper = ({ db }: Store, statement: string) => tamperWith(db, statement);
const CUT = "delete from ledger_events where seq >= (select max(seq) from payments)";

async function withHistory() {
  const world = await testRuntime();
  for (const amountUsd of [0.1, 25, 0.2]) await world.pay({ amountUsd });
  return world;
}

test.each([
  "update ledger_events set actor = 'x' where seq = 3",
  "delete from ledger_events where seq = 4",
  CUT,
  "delete from payments where amount_micros = 200000",
  "update payments set amount_micros = 1",
  "update spend_counters set micros = 0",
])("after `%s`, a rebaseline records the fault and the ledger works on", async (statement) => {
  const { runtime, pay } = await withHistory();
  await tamper(runtime, statement);
  const { problem } = await verifyLedger(runtime);
  expect((await rebaseline(runtime, "owner", "A bad disk")).problems).toContain(problem);
  expect((await pay({ amountUsd: 0.3 })).status).toBe("approved");
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
  await tamper(runtime, "delete from payments where amount_micros <> 300000");
  expect((await verifyLedger(runtime)).problem).toMatch(/was deleted/);
});

test("it needs a note and a fault", async () => {
  const { runtime } = await withHistory();
  await expect(rebaseline(runtime, "owner", " ")).rejects.toThrow(/note/);
  await expect(rebaseline(runtime, "owner", "Why not")).rejects.toThrow(/nothing to accept/);
});

test("neither a seal planted before the baseline nor a replayed rebaseline hides a row", async () => {
  const { runtime } = await withHistory();
  await tamper(runtime, CUT);
  await rebaseline(runtime, "owner", "A bad disk");
  const row = await runtime.db.write((tx) =>
    tx.sql.insert(approvedPayees).values({ payee: "thief.example", name: "", approvedAt: 0 }).returning().get(),
  );
  const digest = digestRow(sealedApprovedPayees, row);
  await tamper(
    runtime,
    `update ledger_events set subject = 'approved_payees:thief.example', digest = '${digest}' where seq = 2`,
  );
  expect((await verifyLedger(runtime)).problem).toMatch(/thief.example is not in the ledger/);
  const columns = "at, type, actor, topic, data, hash";
  await tamper(
    runtime,
    `insert into ledger_events (${columns}) select ${columns} from ledger_events where topic = '${REBASELINED}'`,
  );
  expect((await verifyLedger(runtime)).problem).toMatch(/was changed/);
});

test("deleting the anchor under a running server does not hide a cut tail", async () => {
  const { runtime } = await withHistory();
  await tamper(runtime, CUT);
  rmSync(runtime.anchor!.path);
  expect((await verifyLedger(runtime)).problem).toMatch(/cut off/);
});

test("a forged emptying of a table does not excuse a deleted transfer, and a rebaseline frees the invoice", async () => {
  const { runtime, payouts, open, file } = await payoutWorld();
  const facts = await file(await open());
  const faults = () => runtime.db.write((tx) => ledgerFaults(tx, payouts, facts));
  await tamper(runtime, "delete from payout_attempts");
  await tamper(
    runtime,
    "insert into ledger_events (at, type, actor, subject, data, hash) values (0, 'x', 'x', 'payout_attempts:*', '{}', 'x')",
  );
  expect(await faults()).toEqual([expect.stringMatching(/was changed/)]);
  await rebaseline(runtime, "owner", "Checked with the bank");
  expect(await faults()).toEqual([]);
});
