import fc from "fast-check";
import { describe, expect, test, vi } from "vitest";
import { histories, live, obedientRail, policies, WALLET } from "@/e2e/support/random-history";
import { routeCaller } from "@/e2e/support/routes";
import { type TestRuntime, testRuntime } from "@/e2e/support/runtime";
import { DAY, HOUR, MINUTE } from "@/lib/core/time";
import { payments } from "@/lib/db/schema/payments";
import { resetDemo } from "@/lib/demo/reset";
import { configure } from "@/lib/http/routes/payees";
import { parsePolicy } from "@/lib/ladder/policy";
import { readHead } from "@/lib/ledger/ledger";
import { asPayment, codesOf } from "@/lib/payments/state/payment";
import { addVersion, currentVersion } from "@/lib/policy/versions";
import { Backtest } from "./backtest";

const PRICES = { 1: 800, 2: 220_000 };
const NO_SHIFTS = { blocked: 0, freed: 0, higher: 0, lower: 0 };
const ROOMY = { allowanceUsd: 10_000 };

async function drafting({ runtime }: TestRuntime, changes: object = {}, followFromSeq?: number) {
  const policy = parsePolicy({ ...(await currentVersion(runtime.db.read)).policy, ...changes });
  return new Backtest(runtime.db.read, { policy, prices: PRICES, followFromSeq });
}

const backtest = async (world: TestRuntime, changes?: object) => (await drafting(world, changes)).advance(Infinity);

/** Far enough apart to be neither duplicates nor a split. */
async function payEach(world: TestRuntime, amounts: number[], fields: object = {}, gapMs = 2 * HOUR) {
  const receipts = [];
  for (const amountUsd of amounts) {
    receipts.push(await world.pay({ amountUsd, ...fields }));
    world.clock.advance(gapMs);
  }
  return receipts;
}

const runningSums = fc.record(
  {
    autoPause: fc.constant({ blocksPerHour: 8 }),
    approvals: fc.constant([{ fromUsd: 20, count: 1 }]),
    smallChange: fc.constant({ underUsd: 0.6, perDayUsd: 0.7 }),
  },
  { requiredKeys: [] },
);

test("the unchanged policy reproduces every tier-0 decision of any history", { timeout: 180_000 }, async () => {
  const codesMet = new Set<string>();
  await fc.assert(
    fc.asyncProperty(policies, histories, runningSums, async (policy, history, sums) => {
      const world = await testRuntime({ policy: { ...policy, ...sums }, ports: { rail: obedientRail() } });
      await live(world, history);
      const real = (await world.runtime.db.read.select().from(payments)).map(asPayment);
      for (const code of real.flatMap(codesOf)) codesMet.add(code);
      const report = await backtest(world);
      expect(report).toMatchObject({
        payments: real.length,
        identical: real.length,
        shifts: NO_SHIFTS,
        unrecorded: 0,
        draft: report.actual,
      });
    }),
    { seed: 11, numRuns: 12, endOnFailure: true },
  );
  // The histories must reach every rule that depends on the past, or the property proves little.
  const stateful = [
    "over_allowance",
    "over_budget",
    "outside_mandate",
    "allowance_pressure",
    "duplicate_charge",
    "split_payment",
    "unusual_amount",
    "repeat_of_unknown",
    "payee_reported",
    "lookalike_payee",
    "new_payee",
    "halted",
    "agent_paused",
    "needs_quorum",
  ];
  expect(stateful.filter((code) => !codesMet.has(code))).toEqual([]);
});

describe("a draft", () => {
  test("rebuilds a budget in order: what it blocks leaves room for the next payment", async () => {
    const world = await testRuntime({ policy: ROOMY });
    const [, second] = await payEach(world, [6, 7, 3]);
    world.clock.advance(DAY);
    await payEach(world, [8]);
    const report = await backtest(world, { budgets: [{ per: "day", maxUsd: 10 }] });
    expect(report).toMatchObject({
      shifts: { ...NO_SHIFTS, blocked: 1 },
      actual: { spentUsd: 24 },
      draft: { spentUsd: 17 },
    });
    expect(report.differences).toMatchObject([{ id: second!.id, now: { codes: ["over_budget"] } }]);
  });

  test("counts a freed payment against later ones, says that it has no verdicts, and buys none", async () => {
    const world = await testRuntime({ policy: { allowanceUsd: 60, perPaymentCapUsd: 30 } });
    await payEach(world, [40, 25]);
    const calls = [vi.spyOn(world.runtime.ports.checker!, "check"), vi.spyOn(world.runtime.ports.panel!, "submit")];
    const report = await backtest(world, { perPaymentCapUsd: 50 });
    expect(report.differences).toMatchObject([
      { shift: "blocked", now: { codes: ["over_allowance"] } },
      { shift: "freed", unrecorded: [1, 2] },
    ]);
    expect(report).toMatchObject({ unrecorded: 1, draft: { spentUsd: 40, checkCostUsd: 0.2208 } });
    for (const call of calls) expect(call).not.toHaveBeenCalled();
  });

  test("reuses the verdicts that a payment has, and prices the rungs it adds", async () => {
    const world = await testRuntime({ policy: ROOMY });
    await payEach(world, [5, 0.5]);
    const report = await backtest(world, { tier2MinUsd: 4, ownerMinUsd: 5 });
    expect(report.differences).toMatchObject([
      { shift: "higher", was: { plannedTier: 1 }, now: { plannedTier: 3 }, unrecorded: [2, 3] },
    ]);
    expect([report.actual, report.draft]).toMatchObject([
      { checkCostUsd: 0.0008, interruptions: 0 },
      { checkCostUsd: 0.2208, interruptions: 1 },
    ]);
  });

  test("warns when it would pay what the owner declined", async () => {
    const world = await testRuntime({ policy: { ...ROOMY, ownerMinUsd: 5 } });
    await world.answer((await world.pay({ amountUsd: 6 })).id, "declined");
    const report = await backtest(world, { ownerMinUsd: null });
    expect(report).toMatchObject({
      differences: [{ shift: "lower", stoppedAs: "declined" }],
      draft: { spentUsd: 6, interruptions: 0 },
    });
  });

  test("rebuilds calibration: trust earned by payments that it blocks is not there later", async () => {
    const world = await testRuntime({ policy: ROOMY });
    await payEach(world, [60, 61]);
    const [last] = await payEach(world, [25]);
    expect(last!.plannedTier).toBe(1);
    const report = await backtest(world, { perPaymentCapUsd: 50 });
    expect(report.shifts).toEqual({ ...NO_SHIFTS, blocked: 2, higher: 1 });
  });

  test("keeps a payee new when it blocks the payment that the owner approved", async () => {
    const world = await testRuntime({ policy: ROOMY });
    await world.answer((await world.pay({ payee: "fresh.example", payeeName: "Fresh", amountUsd: 30 })).id, "approved");
    await payEach(world, [8], { payee: "fresh.example", payeeName: "Fresh" });
    expect((await backtest(world, { newPayeeCapUsd: 5 })).shifts.blocked).toBe(2);
  });

  test("finds duplicates in its own window", async () => {
    const world = await testRuntime({ policy: ROOMY });
    await payEach(world, [3, 3], {}, 90 * MINUTE);
    expect((await backtest(world, { duplicateWindowMinutes: 120 })).differences).toMatchObject([
      { now: { codes: ["duplicate_charge"] } },
    ]);
  });

  test("sees the wallet that a quote named", async () => {
    const world = await testRuntime({ policy: ROOMY, ports: { rail: obedientRail() } });
    await payEach(world, [0.5], { url: "https://searchapi.example/buy" });
    expect((await backtest(world, { denyList: [WALLET] })).differences).toMatchObject([
      { shift: "blocked", now: { codes: ["payee_denied"] } },
    ]);
  });
});

test("a draft is compared with the policy in force, not with the version that judged each payment", async () => {
  const world = await testRuntime({ policy: ROOMY });
  const [, middle] = await payEach(world, [3, 7, 12]);
  const { runtime } = world;
  const tighter = parsePolicy({ ...(await currentVersion(runtime.db.read)).policy, perPaymentCapUsd: 10 });
  const { version: baseVersion } = await runtime.db.write((tx) =>
    addVersion(tx, runtime.ledger, { source: "default", by: "owner", policy: tighter, sentences: {} }),
  );
  const under = (perPaymentCapUsd: number) =>
    new Backtest(runtime.db.read, { policy: { ...tighter, perPaymentCapUsd }, prices: PRICES, baseVersion }).advance(
      Infinity,
    );

  expect(await under(5)).toMatchObject({
    differences: [{ id: middle!.id, shift: "blocked" }],
    actual: { spentUsd: 22 },
    inForce: { spentUsd: 10 },
    draft: { spentUsd: 3 },
  });
  expect(await under(75)).toMatchObject({ identical: 3, differences: [{ shift: "freed", was: { outcome: "block" } }] });
});

describe("the rules that need the quoted price", () => {
  const quoted = { url: "https://searchapi.example/buy", method: "POST" };
  const quoting = (policy = {}) => testRuntime({ policy: { ...ROOMY, ...policy }, ports: { rail: obedientRail() } });

  test("find a split that a lower line shows, and add up prices, not ceilings", async () => {
    const world = await quoting({ flagFloorUsd: 5 });
    const [, , third] = await payEach(world, [4, 4.1, 4.2], { ...quoted, body: "cheaper" }, MINUTE);
    expect((await backtest(world, { tier2MinUsd: 7 })).shifts).toEqual(NO_SHIFTS);
    expect((await backtest(world, { tier2MinUsd: 6 })).differences).toMatchObject([
      { id: third!.id, shift: "higher", now: { plannedTier: 2, codes: ["split_payment"] } },
    ]);
  });

  test("drop a split that a higher line allows", async () => {
    const world = await quoting();
    const [, second] = await payEach(world, [11, 12], quoted, MINUTE);
    expect(await backtest(world, { tier2MinUsd: 30 })).toMatchObject({
      differences: [{ id: second!.id, shift: "lower", was: { codes: ["split_payment"] }, now: { codes: [] } }],
      draft: { interruptions: 0 },
    });
  });

  test("find a duplicate under a padded ceiling", async () => {
    const world = await quoting();
    await payEach(world, [3, 4], { ...quoted, body: "cheaper" }, 90 * MINUTE);
    expect((await backtest(world, { duplicateWindowMinutes: 120 })).differences).toMatchObject([
      { shift: "higher", now: { codes: ["duplicate_charge"] } },
    ]);
  });
});

test("small change in a draft spares its payments the checks", async () => {
  const world = await testRuntime({ policy: ROOMY });
  await payEach(world, [1.5]);
  expect(await backtest(world, { smallChange: { underUsd: 2 } })).toMatchObject({
    actual: { checkCostUsd: 0.0008 },
    draft: { spentUsd: 1.5, checkCostUsd: 0 },
  });
});

test("a page at a time, it reports progress, lets payments through and comes to the same result", async () => {
  const world = await testRuntime({ policy: ROOMY });
  await Promise.all(Array.from({ length: 120 }, () => world.submit({ amountUsd: 0.01 })));
  await world.settle();
  const changes = { budgets: [{ per: "day", maxCount: 50 }] };
  const whole = await backtest(world, changes);
  const sliced = await drafting(world, changes);
  const reports = [await sliced.advance(0)];
  while (!reports.at(-1)!.done) {
    expect((await world.pay()).status).toBe("approved");
    reports.push(await sliced.advance(0));
  }
  const progress = reports.map((report) => report.progress);
  expect(progress.length).toBeGreaterThan(2);
  expect(progress).toEqual([...new Set(progress)].sort());
  expect(reports.at(-1)).toEqual(whole);
  expect([whole.shifts.blocked, whole.differences.length]).toEqual([70, 25]);
});

test("a shadow starts from the real books, compares only new payments, and is the same after a restart", async () => {
  const world = await testRuntime({ policy: ROOMY });
  await payEach(world, [6, 7]);
  const changes = { budgets: [{ per: "day", maxUsd: 15 }] };
  const { seq } = await readHead(world.runtime.db.read);
  const shadow = await drafting(world, changes, seq);
  expect(await shadow.advance(Infinity)).toMatchObject({ done: true, payments: 0 });
  const [over] = await payEach(world, [3, 2]);
  const report = await shadow.advance(Infinity);
  expect([over!.status, report.payments, report.differences.map(({ id }) => id)]).toEqual(["approved", 2, [over!.id]]);
  expect(await (await drafting(world, changes, seq)).advance(Infinity)).toEqual(report);
});

test("a payee that the owner approved and then forgot is a stranger again, live and in the backtest", async () => {
  const world = await testRuntime({ policy: { ...ROOMY, newPayeeCapUsd: 35 } });
  const payee = "logoshop.example";
  const [asked] = await payEach(world, [30], { payee }, 0);
  await world.answer(asked!.id, "approved");
  world.clock.advance(2 * HOUR);
  const [whileKnown] = await payEach(world, [36], { payee });
  await routeCaller(world.runtime, { id: payee })(configure, { json: { forget: true } });
  const [afterwards] = await payEach(world, [37], { payee });

  expect([whileKnown!.code, afterwards!.code]).toEqual([undefined, "over_new_payee_cap"]);
  expect(await backtest(world)).toMatchObject({ payments: 3, identical: 3 });
});

test("what was learned before the demo's reset is forgotten", async () => {
  const world = await testRuntime({ policy: ROOMY });
  await payEach(world, [60, 61]);
  await resetDemo(world.runtime, "owner");
  await payEach(world, [25]);
  expect(await backtest(world)).toMatchObject({ payments: 1, identical: 1 });
});
