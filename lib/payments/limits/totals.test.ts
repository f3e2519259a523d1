import { expect, test } from "vitest";
import { testRuntime } from "@/e2e/support/runtime";
import { testStore } from "@/e2e/support/store";
import { HOUR, spanOf } from "@/lib/core/time";
import { resetDemo } from "@/lib/demo/reset";
import { verifyLedger } from "@/lib/reports/verify";
import type { Scope } from "@/lib/ladder/limits";
import { addToTotals, readTotal, totalWithin } from "./totals";

test("spend in one commit reaches exactly the totals that cover it, read before the commit or after", async () => {
  const { db } = await testStore();
  const scopes: Scope[] = [
    { agent: "", target: "purchases", ...spanOf("day", 0) },
    { agent: "a", target: "purchases", ...spanOf("day", 0) },
    { agent: "", target: "purchases", ...spanOf("hour", HOUR) },
    { agent: "", target: "invoices", ...spanOf("ever", 0) },
  ];
  const look = () =>
    db.write(async (tx) =>
      (await Promise.all(scopes.map((scope) => totalWithin(tx, scope)))).map(({ micros }) => micros),
    );
  const spend = (agentId: string, reservedAt: number, micros: number) =>
    db.write(async (tx) => addToTotals(tx, { agentId, targets: ["purchases"], reservedAt }, { micros, count: 1 }));

  const [, , , , within] = await Promise.all([
    look(),
    spend("a", HOUR - 1, 1),
    spend("a", HOUR, 2),
    spend("b", HOUR, 4),
    look(),
  ]);
  const after = await Promise.all(scopes.map(async (scope) => (await readTotal(db.read, scope)).micros));
  expect({ within, after }).toEqual({ within: [7, 3, 6, 0], after: [7, 3, 6, 0] });
});

test("a demo reset among payments in flight leaves totals that match them", async () => {
  const { runtime, submit, settle } = await testRuntime({ env: { TRIPWIRE_LOG_LEVEL: "silent" } });
  const crowd = () => Array.from({ length: 5 }, (_, n) => submit({ amountUsd: 0.01 * (n + 1) }));
  await Promise.all([
    ...crowd(),
    new Promise(setImmediate).then(() => resetDemo(runtime, "owner")),
    new Promise(setImmediate).then(() => Promise.all(crowd())),
  ]);
  await settle();
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
});
