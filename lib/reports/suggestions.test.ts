import { expect, test } from "vitest";
import { type TestRuntime, testRuntime } from "@/e2e/support/runtime";
import { HOUR, MINUTE } from "@/lib/core/time";
import { giveFeedback } from "@/lib/payments/actions";
import { applyPreview } from "@/lib/policy/previews";
import { previewPolicy } from "@/lib/policy/proposals";
import { currentVersion } from "@/lib/policy/versions";
import { backtestPreview } from "./backtest/sessions";
import { suggestChanges } from "./suggestions";

const SMALL = [1.1, 1.2, 1.3, 1.4];

function withNoModel(policy = {}) {
  const ports = { checker: undefined, panel: undefined, directory: undefined };
  return testRuntime({ policy: { allowanceUsd: 10_000, ...policy }, ports });
}

async function answerEach(
  world: TestRuntime,
  payee: string,
  amounts: number[],
  { answer = "approved" as "approved" | "declined", gapMs = 2 * HOUR } = {},
) {
  const asked = [];
  for (const amountUsd of amounts) {
    const { id, status } = await world.pay({ payee, payeeName: payee, amountUsd });
    if (status === "pending_human") asked.push(await world.answer(id, answer));
    world.clock.advance(gapMs);
  }
  return asked;
}

async function suggested({ runtime }: TestRuntime) {
  return suggestChanges(runtime, (await currentVersion(runtime.db.read)).policy);
}

/** Holds the first suggestion to its own backtest, and applies it. */
async function accept(world: TestRuntime) {
  const [suggestion] = await suggested(world);
  const preview = await previewPolicy(world.runtime, suggestion!.policy, []);
  let report = await backtestPreview(world.runtime, preview);
  while (!report.done) report = await backtestPreview(world.runtime, preview);
  expect(report.inForce.interruptions - report.draft.interruptions).toBe(suggestion!.spared);
  await applyPreview(world.runtime, preview, "owner");
  return suggestion;
}

test("small payments that the owner kept approving become small change, and the suggestion then goes", async () => {
  const world = await withNoModel({ tier1MinUsd: 0.25 });
  await answerEach(world, "tidewatch.example", [1.6, 1.7, 9, 1.8, 1.9]);
  await suggested(world);
  expect((await currentVersion(world.runtime.db.read)).version).toBe(1);
  expect(await accept(world)).toMatchObject({
    evidence: "You approved 4 of 4 payments to tidewatch.example under $2.00.",
    policy: { smallChange: { underUsd: 2, perDayUsd: 0 } },
  });
  expect(await suggested(world)).toEqual([]);
});

test("an approval threshold that the owner always passes is raised", async () => {
  const world = await testRuntime({ policy: { allowanceUsd: 10_000, ownerMinUsd: 3 } });
  await answerEach(world, "searchapi.example", [3.5, 4, 4.5]);
  const suggestion = await accept(world);
  expect([suggestion?.spared, suggestion?.policy.ownerMinUsd, suggestion?.policy.smallChange]).toEqual([
    3,
    5,
    undefined,
  ]);
});

test("repeats that the owner always passes make the payee metered", async () => {
  const world = await withNoModel();
  await answerEach(world, "searchapi.example", [0.5, 0.5, 0.5, 0.5], { gapMs: MINUTE });
  expect((await accept(world))?.policy.knownPayees).toContainEqual({ payee: "searchapi.example", metered: true });
});

test("nothing is proposed when the questions would be asked all the same", async () => {
  const world = await withNoModel({ budgets: [{ per: "day", maxUsd: 0, whenOver: "ask" }] });
  expect(await answerEach(world, "searchapi.example", SMALL)).toHaveLength(4);
  expect(await suggested(world)).toEqual([]);
});

test.each<[string, (world: TestRuntime, paidId: string) => Promise<unknown>]>([
  ["a decline", (world) => answerEach(world, "searchapi.example", [40], { answer: "declined" })],
  ["a report", ({ runtime }, paidId) => giveFeedback(runtime, paidId, "problem", "owner")],
  [
    "a decline of another payee that the change would pay",
    (world) => answerEach(world, "cloudhost.example", [1.5], { answer: "declined" }),
  ],
])("%s withdraws a suggestion", async (_, spoil) => {
  const world = await withNoModel({ ownerMinUsd: 1 });
  const [first] = await answerEach(world, "searchapi.example", SMALL);
  expect(await suggested(world)).toMatchObject([{ spared: 4 }]);
  await spoil(world, first!.id);
  expect(await suggested(world)).toEqual([]);
});

test("an approved lookalike gets no suggestion", async () => {
  const world = await withNoModel({ ownerMinUsd: 1 });
  expect(await answerEach(world, "c1oudhost.example", [...SMALL, 1.5])).toHaveLength(5);
  expect(await suggested(world)).toEqual([]);
});
