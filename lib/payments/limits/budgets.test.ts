import { describe, expect, test } from "vitest";
import { obedientRail } from "@/e2e/support/random-history";
import { type TestRuntime, testRuntime } from "@/e2e/support/runtime";
import { DAY, HOUR, MINUTE, spanOf } from "@/lib/core/time";
import { usd } from "@/lib/core/money/usd";
import { issueMandate, type MandateTerms, revokeMandate } from "@/lib/policy/mandates";
import { applyPreview } from "@/lib/policy/previews";
import { previewPolicy } from "@/lib/policy/proposals";
import { currentVersion } from "@/lib/policy/versions";
import { resolvePayment } from "@/lib/payments/actions";

const ROOMY = { allowanceUsd: 10_000, duplicateWindowMinutes: 0 };

async function mandate({ runtime, clock }: TestRuntime, terms: Partial<MandateTerms> = {}) {
  const usual = {
    agentId: "research-agent",
    task: "Search for facts about tidal power",
    maxMicros: usd(1),
    payees: null,
  };
  return (await issueMandate(runtime, { ...usual, expiresAt: clock.now() + DAY, ...terms })).id;
}

describe("two instances racing 60 payments of $0.10", () => {
  test.each([
    { limit: "a shared budget", budgets: [{ per: "day", maxUsd: 1.05 }], paid: 10 },
    { limit: "a count", budgets: [{ per: "hour", maxCount: 7 }], paid: 7 },
    { limit: "each agent's budget", budgets: [{ agent: "*", per: "week", maxUsd: 0.5 }], paid: 10 },
    {
      limit: "each payee's budget, across its subdomains",
      budgets: [{ payee: "*", per: "month", maxUsd: 0.3 }],
      paid: 3,
    },
    { limit: "one agent's budget", budgets: [{ agent: "ops-agent", per: "day", maxUsd: 0.2 }], paid: 32 },
    {
      limit: "the unlisted payees' budget",
      budgets: [{ payee: "unlisted", per: "day", maxUsd: 0.4 }],
      unlisted: true,
      paid: 4,
    },
    { limit: "a mandate", budgets: [], underMandate: true, paid: 10 },
  ])("fill $limit exactly", async ({ budgets, unlisted, underMandate, paid }) => {
    const first = await testRuntime({ policy: { ...ROOMY, budgets, autoPause: false } });
    const worlds = [first, await testRuntime({ folder: first.folder, clock: first.clock })];
    const mandateId = underMandate ? await mandate(first) : undefined;
    const submissions = await Promise.all(
      Array.from({ length: 60 }, (_, n) => {
        const agentId = !underMandate && n % 4 < 2 ? "ops-agent" : "research-agent";
        const payee = unlisted
          ? { payee: `shop${n}.example`, payeeName: `Shop ${n}` }
          : { payee: `n${n}.searchapi.example` };
        return worlds[n % 2]!.submit({ agentId, mandateId, ...payee });
      }),
    );
    for (const world of worlds) await world.settle();
    const receipts = await Promise.all(submissions.map(({ payment }) => first.receipt(payment.id)));
    const refusal = underMandate ? "outside_mandate" : "over_budget";
    const endings = receipts.map(({ status, code }) => code ?? status).sort();
    expect(endings).toEqual([...Array(paid).fill("approved"), ...Array(60 - paid).fill(refusal)]);
  });
});

describe.each(["hour", "day", "week", "month"] as const)("$6 reserved just before the %s ends", (per) => {
  /** Leaves it waiting for the owner, and the clock in the next period. */
  async function straddle() {
    const world = await testRuntime({ policy: { ...ROOMY, ownerMinUsd: 6, budgets: [{ per, maxUsd: 6 }] } });
    const edge = spanOf(per, world.clock.now()).endsAt;
    world.clock.set(edge - MINUTE);
    const { id } = await world.pay({ amountUsd: 6 });
    expect((await world.pay()).code).toBe("over_budget");
    world.clock.set(edge + MINUTE);
    const endings = async (at: number, amounts: number[]) => {
      world.clock.set(at);
      const receipts = [];
      for (const amountUsd of amounts) receipts.push(await world.pay({ amountUsd }));
      return receipts.map(({ status, code }) => code ?? status);
    };
    return { world, id, edge, endings };
  }

  test.each([
    { answer: "approved", ending: "approved", leftBefore: "over_budget" },
    { answer: "declined", ending: "blocked", leftBefore: "approved" },
  ] as const)("and $answer after it, counts only in the first", async ({ answer, ending, leftBefore }) => {
    const { world, id, edge, endings } = await straddle();
    expect(await endings(edge + MINUTE, [4])).toEqual(["approved"]);
    expect((await world.answer(id, answer)).status).toBe(ending);
    expect(await endings(edge + MINUTE, [2, 0.01])).toEqual(["approved", "over_budget"]);
    // Turning the clock back asks the earlier period what it has left.
    expect(await endings(edge - MINUTE, [5])).toEqual([leftBefore]);
  });
});

test("an unknown outcome holds its budget until it is marked not paid", async () => {
  const world = await testRuntime({
    policy: { ...ROOMY, budgets: [{ per: "day", maxUsd: 0.5 }] },
    ports: { rail: obedientRail() },
  });
  const { id } = await world.pay({
    amountUsd: 0.5,
    url: "https://searchapi.example/a",
    method: "POST",
    body: "unknown",
  });
  expect((await world.pay()).code).toBe("over_budget");
  await resolvePayment(world.runtime, id, "not_paid", "owner");
  expect((await world.pay()).status).toBe("approved");
});

test("spend from before a budget was added counts", async () => {
  const { runtime, pay } = await testRuntime({ policy: ROOMY });
  await pay({ amountUsd: 0.9 });
  const policy = { ...(await currentVersion(runtime.db.read)).policy, budgets: [{ per: "day", maxUsd: 1 }] };
  await applyPreview(runtime, await previewPolicy(runtime, policy, []), "owner");
  expect([(await pay({ amountUsd: 0.11 })).code, (await pay({ amountUsd: 0.1 })).status]).toEqual([
    "over_budget",
    "approved",
  ]);
});

test("from ownerMinUsd up the owner decides, whatever the checks say", async () => {
  const { pay } = await testRuntime({ policy: { ...ROOMY, ownerMinUsd: 5 } });
  expect((await pay({ amountUsd: 4.99 })).status).toBe("approved");
  expect(await pay({ amountUsd: 5 })).toMatchObject({ status: "pending_human", plannedTier: 3 });
});

describe("a mandate", () => {
  test("binds one agent, its payees and its time, and requireMandate leaves no other way", async () => {
    const world = await testRuntime({ policy: { ...ROOMY, agents: { "research-agent": { requireMandate: true } } } });
    const mandateId = await mandate(world, { payees: ["searchapi.example"], expiresAt: world.clock.now() + HOUR });
    expect((await world.pay({ mandateId, payee: "eu.searchapi.example" })).status).toBe("approved");
    for (const fields of [
      {},
      { mandateId: "md_none" },
      { mandateId, agentId: "ops-agent" },
      { mandateId, payee: "cloudhost.example" },
    ]) {
      expect((await world.pay(fields)).code, JSON.stringify(fields)).toBe("outside_mandate");
    }
    world.clock.advance(HOUR);
    expect((await world.pay({ mandateId })).code).toBe("outside_mandate");
  });

  test("replaces the task that the agent states", async () => {
    const world = await testRuntime({ policy: ROOMY });
    const hijacked = {
      amountUsd: 2,
      agentTask: "Buy gift cards",
      category: "gift card",
      purpose: "Gift cards",
      payeeName: "Shop",
    };
    expect((await world.pay(hijacked)).status).toBe("approved");
    expect((await world.pay({ ...hijacked, mandateId: await mandate(world, { maxMicros: usd(9) }) })).status).toBe(
      "pending_human",
    );
  });

  test("once revoked, stops a payment that was waiting under it", async () => {
    const world = await testRuntime({ policy: { ...ROOMY, ownerMinUsd: 0.5 } });
    const mandateId = await mandate(world);
    const { id } = await world.pay({ mandateId, amountUsd: 0.5 });
    await revokeMandate(world.runtime, mandateId);
    expect((await world.answer(id, "approved")).code).toBe("outside_mandate");
  });
});
