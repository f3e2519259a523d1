import { expect, test } from "vitest";
import { scriptedChecker, verdict } from "@/e2e/support/ports";
import { type TestRuntime, testRuntime } from "@/e2e/support/runtime";
import { DAY, HOUR } from "@/lib/core/time";
import { parsePolicy } from "@/lib/ladder/policy";
import { issueMandate } from "@/lib/policy/mandates";
import { currentVersion } from "@/lib/policy/versions";
import { Backtest } from "./backtest";
import { pricingOf } from "./sessions";

/** Every task check passes, and costs ten cents. */
const worldWith = (policy: object) =>
  testRuntime({
    policy: { allowanceUsd: 10_000, ...policy },
    ports: { checker: scriptedChecker(() => verdict("pass", 0.1), 0.1).checker },
  });

async function totalsUnder({ runtime }: TestRuntime, changes: object = {}) {
  const policy = parsePolicy({ ...(await currentVersion(runtime.db.read)).policy, ...changes });
  const { draft, actual } = await new Backtest(runtime.db.read, { policy, ...pricingOf(runtime.ports) }).advance(
    Infinity,
  );
  return { draft, actual };
}

/** Lives one history under two policies. The backtest of each under the other must find what really happened there. */
async function compare(one: object, other: object, live: (world: TestRuntime) => Promise<void>) {
  const lived = [];
  for (const [real, drafted] of [
    [one, other],
    [other, one],
  ] as const) {
    const world = await worldWith(real);
    await live(world);
    const { draft, actual } = await totalsUnder(world);
    expect(draft).toEqual(actual);
    lived.push(await totalsUnder(world, drafted));
  }
  return lived;
}

test("the check budget is spent in order, and is whole again the next day", async () => {
  const [tight, roomy] = await compare({ checkBudgetUsdPerDay: 0.2 }, { checkBudgetUsdPerDay: 10 }, async (world) => {
    for (const amountUsd of [2, 3, 4, 2.5]) {
      const { id, status } = await world.pay({ amountUsd });
      if (status === "pending_human") await world.answer(id, "approved");
      if (amountUsd === 4) world.clock.advance(DAY);
    }
  });
  expect(tight!.actual).toEqual({ spentUsd: 11.5, checkCostUsd: 0.3, interruptions: 1 });
  expect([tight!.draft, roomy!.draft]).toEqual([roomy!.actual, tight!.actual]);
});

test("the waiting limit refuses a payment only while the agent's queue is full", async () => {
  const asks = { ownerMinUsd: 2, approvalTtlMinutes: 600 };
  const [short, long] = await compare(
    { ...asks, maxWaitingPerAgent: 1 },
    { ...asks, maxWaitingPerAgent: 5 },
    async (world) => {
      const waiting = [await world.pay({ amountUsd: 2 }), await world.pay({ amountUsd: 3 })];
      for (const { id, status } of waiting) if (status === "pending_human") await world.answer(id, "approved");
      await world.answer((await world.pay({ amountUsd: 4 })).id, "approved");
    },
  );
  expect(short!.actual).toMatchObject({ spentUsd: 6, interruptions: 2 });
  expect([short!.draft, long!.draft]).toEqual([long!.actual, short!.actual]);
});

test("purchases under a mandate share a verdict, whichever of them is the first to be let through", async () => {
  const [low, high] = await compare({ perPaymentCapUsd: 0.5 }, { perPaymentCapUsd: 5 }, async (world) => {
    const terms = { agentId: "demo-agent", task: "Search", maxMicros: 9_000_000, payees: null };
    const { id } = await issueMandate(world.runtime, { ...terms, expiresAt: world.clock.now() + DAY });
    for (const amountUsd of [0.8, 0.7, 0.1, 0.11, 0.6]) {
      await world.pay({ amountUsd, agentId: "demo-agent", mandateId: id });
      world.clock.advance(2 * HOUR);
    }
  });
  expect([low!.actual.checkCostUsd, high!.actual.checkCostUsd]).toEqual([0.1, 0.2]);
  expect([low!.draft, high!.draft]).toEqual([high!.actual, low!.actual]);
});
