import { describe, expect, test } from "vitest";
import { scriptedChecker, verdict } from "@/e2e/support/ports";
import { type TestRuntime, testRuntime } from "@/e2e/support/runtime";
import { DAY, HOUR } from "@/lib/core/time";
import { OWNER } from "@/lib/identity/principal";
import { parsePolicy } from "@/lib/ladder/policy";
import { answerStepUp, approvalTerms } from "@/lib/payments/actions";
import { requirePayment } from "@/lib/payments/state/rows";
import { issueMandate } from "@/lib/policy/mandates";
import { currentVersion } from "@/lib/policy/versions";
import { pauseAgent, unpauseAgent } from "@/lib/safety/agent-standing";
import { Backtest } from "./backtest";
import { pricingOf } from "./sessions";

/** Every task check passes, and costs ten cents. */
const worldWith = (policy: object, hasChecker = true) =>
  testRuntime({
    policy: { allowanceUsd: 10_000, ...policy },
    ports: {
      directory: undefined,
      checker: hasChecker ? scriptedChecker(() => verdict("pass", 0.1), 0.1).checker : undefined,
    },
  });

async function payAndApprove(world: TestRuntime, fields: Record<string, unknown>) {
  const { id, status } = await world.pay(fields);
  if (status === "pending_human") await world.answer(id, "approved");
}

async function mandateIn({ runtime, clock }: TestRuntime) {
  const terms = { agentId: "demo-agent", task: "Search", maxMicros: 9_000_000, payees: null };
  const { id } = await issueMandate(runtime, { ...terms, expiresAt: clock.now() + DAY });
  return { agentId: "demo-agent", mandateId: id };
}

async function totalsUnder({ runtime }: TestRuntime, changes: object = {}) {
  const policy = parsePolicy({ ...(await currentVersion(runtime.db.read)).policy, ...changes });
  const { draft, actual } = await new Backtest(runtime.db.read, { policy, ...pricingOf(runtime.ports) }).advance(
    Infinity,
  );
  return { draft, actual };
}

/** Lives one history under two policies. The backtest of each under the other must find what really happened there. */
async function compare(one: object, other: object, live: (world: TestRuntime) => Promise<void>, hasChecker = true) {
  const lived = [];
  for (const [real, drafted] of [
    [one, other],
    [other, one],
  ] as const) {
    const world = await worldWith(real, hasChecker);
    await live(world);
    const { draft, actual } = await totalsUnder(world);
    expect(draft).toEqual(actual);
    lived.push(await totalsUnder(world, drafted));
  }
  const [first, second] = lived;
  expect([first!.draft, second!.draft]).toEqual([second!.actual, first!.actual]);
  return [first!.actual, second!.actual];
}

test("the check budget is spent in order, and is whole again the next day", async () => {
  const [tight] = await compare({ checkBudgetUsdPerDay: 0.2 }, { checkBudgetUsdPerDay: 10 }, async (world) => {
    for (const amountUsd of [2, 3, 4, 2.5]) {
      await payAndApprove(world, { amountUsd });
      if (amountUsd === 4) world.clock.advance(DAY);
    }
  });
  expect(tight).toEqual({ spentUsd: 11.5, checkCostUsd: 0.3, interruptions: 1 });
});

test("the waiting limit refuses a payment only while the agent's queue is full", async () => {
  const asks = { ownerMinUsd: 2, approvalTtlMinutes: 600 };
  const [short] = await compare(
    { ...asks, maxWaitingPerAgent: 1 },
    { ...asks, maxWaitingPerAgent: 5 },
    async (world) => {
      const waiting = [await world.pay({ amountUsd: 2 }), await world.pay({ amountUsd: 3 })];
      for (const { id, status } of waiting) if (status === "pending_human") await world.answer(id, "approved");
      await world.answer((await world.pay({ amountUsd: 4 })).id, "approved");
    },
  );
  expect(short).toMatchObject({ spentUsd: 6, interruptions: 2 });
});

test("purchases under a mandate share a verdict, whichever of them is the first to be let through", async () => {
  const [low, high] = await compare({ perPaymentCapUsd: 0.5 }, { perPaymentCapUsd: 5 }, async (world) => {
    const mandate = await mandateIn(world);
    for (const amountUsd of [0.8, 0.7, 0.1, 0.11, 0.6]) {
      await world.pay({ amountUsd, ...mandate });
      world.clock.advance(2 * HOUR);
    }
  });
  expect([low!.checkCostUsd, high!.checkCostUsd]).toEqual([0.1, 0.2]);
});

test.each([
  ["a cap", { perPaymentCapUsd: 0.25 }, 0],
  ["the line for a check", { tier1MinUsd: 0.05 }, 3],
])("with no check set up, %s changes what a mandate spends unchecked", async (_, changed, asked) => {
  async function live(world: TestRuntime) {
    const mandate = await mandateIn(world);
    for (const [amountUsd, payee] of [
      [0.4, "searchapi.example"],
      [0.2, "cloudhost.example"],
      [0.21, "cloudhost.example"],
    ]) {
      await payAndApprove(world, { amountUsd, payee, ...mandate });
    }
  }
  const usual = { perPaymentCapUsd: 5, tier1MinUsd: 1 };
  const lived = await compare({ ...usual, ...changed }, usual, live, false);
  expect(lived.map(({ interruptions }) => interruptions)).toEqual([asked, 1]);
});

test("small change to strangers is free of checks only up to its daily sum", async () => {
  const upTo = (perDayUsd: number) => ({ smallChange: { underUsd: 0.1, perDayUsd } });
  const [tight, roomy] = await compare(upTo(0.1), upTo(5), async (world) => {
    for (const payee of ["maps.example", "weather.example", "translate.example"])
      await world.pay({ amountUsd: 0.06, payee, payeeName: payee });
  });
  expect([tight!.checkCostUsd, roomy!.checkCostUsd]).toEqual([0.2, 0]);
});

test("a grant that came with an answer is not there when the question is not asked", async () => {
  const world = await worldWith({ ownerMinUsd: 5 });
  const { id } = await world.pay({ amountUsd: 6 });
  const terms = approvalTerms(await requirePayment(world.runtime.db.read, id));
  await answerStepUp(world.runtime, id, {
    answer: "approved",
    terms,
    dailyGrantUsd: 10,
    actor: "owner",
    how: "sign-in",
  });
  await world.settle();
  await world.pay({ amountUsd: 2 });
  expect((await totalsUnder(world)).draft.checkCostUsd).toBe(0.1);
  expect((await totalsUnder(world, { ownerMinUsd: null })).draft.checkCostUsd).toBe(0.2);
});

test("a payment that people approved whole is no part of a quorum's daily sum", async () => {
  const from = (fromUsd: number) => ({ approvals: [{ fromUsd, count: 1 }] });
  const [low, high] = await compare(from(5), from(50), async (world) => {
    for (const amountUsd of [8, 3, 2.5, 4, 2]) {
      await payAndApprove(world, { amountUsd });
      world.clock.advance(2 * HOUR);
    }
  });
  expect([low!.interruptions, high!.interruptions]).toEqual([3, 0]);
});

test("a question that only the draft asks makes its payee known, so it is asked once", async () => {
  const asks = { budgets: [{ payee: "unlisted", per: "day", maxUsd: 0, whenOver: "ask" }] };
  const [asking, quiet] = await compare(asks, { budgets: [] }, async (world) => {
    for (const amountUsd of [0.2, 0.3, 0.4])
      await payAndApprove(world, { amountUsd, payee: "fresh.example", payeeName: "Fresh" });
  });
  expect([asking!.interruptions, quiet!.interruptions]).toEqual([1, 0]);
});

test("approvals that only the draft asks for earn the payee trust", async () => {
  const [asking, quiet] = await compare({ ownerMinUsd: 5 }, { ownerMinUsd: null }, async (world) => {
    for (const amountUsd of [5, 6, 1.2]) await payAndApprove(world, { amountUsd });
  });
  expect([asking!.checkCostUsd, quiet!.checkCostUsd]).toEqual([0.2, 0.3]);
});

test("a payment that goes to the owner either way is checked first only as far as the draft says", async () => {
  const from = (tier1MinUsd: number) => ({ ownerMinUsd: 5, tier1MinUsd });
  const [low, high] = await compare(from(1), from(10), (world) => payAndApprove(world, { amountUsd: 6 }));
  expect([low!.checkCostUsd, high!.checkCostUsd]).toEqual([0.1, 0]);
});

describe("auto-pause", () => {
  const agentId = "demo-agent";
  const afterTwoBlocks = { perPaymentCapUsd: 5, autoPause: { blocksPerHour: 2 } };
  const unpause = ({ runtime }: TestRuntime) => unpauseAgent(runtime, agentId, "owner").catch(() => undefined);

  test.each([{ autoPause: false }, { perPaymentCapUsd: 9 }])("counts the blocks under %o", async (changed) => {
    const [paused] = await compare(afterTwoBlocks, { ...afterTwoBlocks, ...changed }, async (world) => {
      for (const amountUsd of [6, 7, 0.5]) await world.pay({ amountUsd, agentId });
      await world.settle(DAY);
      await unpause(world);
      await world.pay({ amountUsd: 0.6, agentId });
    });
    expect(paused!.spentUsd).toBe(0.6);
  });

  test("counts spending against the week's busiest hour, and stops a payment that was waiting", async () => {
    const upTo = (minSpendUsd: number) => ({ ownerMinUsd: 9, autoPause: { spendFactor: 2, minSpendUsd } });
    const [tight, roomy] = await compare(upTo(3), upTo(100), async (world) => {
      await world.pay({ amountUsd: 0.5, agentId });
      await world.settle(3 * HOUR);
      const { id } = await world.pay({ amountUsd: 9, agentId, payee: "cloudhost.example" });
      for (const amountUsd of [4, 0.1]) await world.pay({ amountUsd, agentId });
      await world.answer(id, "approved");
    });
    expect([tight!.spentUsd, roomy!.spentUsd]).toEqual([4.5, 13.6]);
  });

  test("leaves a pause that a person made as it was, however long", async () => {
    const world = await worldWith({});
    await pauseAgent(world.runtime, agentId, OWNER);
    await world.settle(2 * DAY);
    await world.pay({ amountUsd: 0.5, agentId });
    await unpause(world);
    await world.pay({ amountUsd: 0.6, agentId });
    expect((await totalsUnder(world, { autoPause: false })).draft.spentUsd).toBe(0.6);
  });
});
