import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { testRuntime } from "@/e2e/support/runtime";
import { tamperWith } from "@/e2e/support/store";
import { resetDemo } from "@/lib/demo/reset";
import { giveFeedback } from "@/lib/payments/actions";
import { halt } from "@/lib/safety/halt";
import { verifyLedger } from "./verify";

async function withHistory() {
  const world = await testRuntime();
  for (const fields of [{}, { amountUsd: 25 }, { payee: "mixer.example" }, { amountUsd: 0.2 }]) await world.pay(fields);
  expect(await verifyLedger(world.runtime)).toMatchObject({ ok: true });
  const tamper = async (...statements: string[]) => {
    for (const statement of statements) await tamperWith(world.runtime.db, statement);
  };
  return { ...world, tamper };
}

const NEWEST = "(select max(seq) from payments)";

test.each([
  ["an edited event", ["update ledger_events set actor = 'owner' where seq = 3"], /Event 3 was changed/],
  [
    "an event rehashed without the key",
    [
      `update ledger_events set data = '{}', hash = '${createHash("sha256").digest("hex")}' where seq = (select max(seq) from ledger_events)`,
    ],
    /was changed/,
  ],
  ["a deleted event", ["delete from ledger_events where seq = 4"], /Event 4 is missing/],
  [
    "a cut tail, with its rows",
    [`delete from ledger_events where seq >= ${NEWEST}`, `delete from payments where seq = ${NEWEST}`],
    /cut off/,
  ],
  ["an edited amount", ["update payments set amount_micros = 1 where counted_micros = 25000000"], /is not as event/],
  ["edited details", ["update payments set details = json_set(details, '$.idempotencyKey', 'x')"], /is not as event/],
  ["a deleted payment", ["delete from payments where code = 'payee_denied'"], /was deleted/],
  [
    "a planted row",
    ["insert into approved_payees (payee, name, approved_at) values ('thief.example', '', 0)"],
    /is not in the ledger/,
  ],
  [
    "an edited policy",
    ["update policy_versions set policy = json_set(policy, '$.allowanceUsd', 9999)"],
    /policy_versions:1/,
  ],
  ["farmed trust", ["update payee_trust set trust = json_set(trust, '$.cleanSignals', 9)"], /payee_trust/],
  ["a lowered total", ["update spend_counters set micros = 0"], /running total/],
])("%s is detected", async (_name, statements, problem) => {
  const { runtime, tamper } = await withHistory();
  await tamper(...statements);
  expect(await verifyLedger(runtime)).toMatchObject({
    ok: false,
    brokenAt: expect.any(Number),
    problem: expect.stringMatching(problem),
  });
});

test("a cut tail stays detected after the ledger has grown past it", async () => {
  const { runtime, tamper, pay } = await withHistory();
  await tamper(
    `delete from ledger_events where seq >= ${NEWEST}`,
    `delete from payments where seq = ${NEWEST}`,
    "delete from spend_counters",
  );
  await pay();
  await pay();
  expect((await verifyLedger(runtime)).problem).toMatch(/cut off/);
});

test("a halt lifted by hand is detected", async () => {
  const { runtime, tamper } = await withHistory();
  await halt(runtime, "owner");
  await tamper("delete from halts");
  expect((await verifyLedger(runtime)).problem).toMatch(/halts:1 was deleted/);
});

test("the ledger verifies across a demo reset, and while payments are being written", async () => {
  const { runtime, pay } = await withHistory();
  await resetDemo(runtime, "owner");
  const traffic = (async () => {
    for (let n = 0; n < 20; n++) await pay();
  })();
  for (let n = 0; n < 3; n++) expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
  await traffic;
});

test("an edited payment can be neither approved nor advanced, so it is never sealed again", async () => {
  const { runtime, tamper, pay, answer, settle, receipt } = await withHistory();
  const { id } = await pay({ payee: "searchap1.example" });
  await tamper(`update payments set intent = json_set(intent, '$.url', 'https://thief.example') where id = '${id}'`);
  await expect(answer(id, "approved")).rejects.toThrow(/changed outside Tripwire/);
  await tamper(
    `update payments set status = 'pending_network', phase = 'start', decided_tier = 3, due_at = 0 where id = '${id}'`,
  );
  await settle();
  expect([(await receipt(id)).payment, (await verifyLedger(runtime)).ok]).toEqual([undefined, false]);
});

test.each([
  ["edited trust", "update payee_trust set trust = json_set(trust, '$.cleanSignals', 9)"],
  ["an edited agent", "update agent_standings set pause_reason = 'none'"],
])("%s stays detected after the next payment rewrites the row", async (_name, statement) => {
  const { runtime, tamper, pay } = await withHistory();
  await tamper(statement);
  await giveFeedback(runtime, (await pay({ amountUsd: 0.01 })).id, "problem", "owner");
  expect((await verifyLedger(runtime)).ok).toBe(false);
});
