import { expect, test } from "vitest";
import { createMockChecker } from "@/lib/adapters/mocks/checker";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import type { TaskChecker } from "@/lib/payments/ports";
import { everydayTraffic, replayEveryday } from "./everyday";
import { DEFAULT_SEED, replay, replayOnce } from "./replay";
import { FIRST_WEEK, FRAUDS, trafficFor, WEEK_MS } from "./traffic";

const options = { policy: demoPolicy(), seed: DEFAULT_SEED };

test("a seed fixes the traffic: 46 payments a week from three agents, with one of each fraud", () => {
  for (let seed = 1; seed <= 21; seed++) {
    const traffic = trafficFor(seed);
    expect(new Set(traffic.map(({ request }) => request.agentId)).size).toBe(3);
    for (let week = 0; week < 6; week++) {
      const sent = traffic.filter(({ at }) => Math.floor((at - FIRST_WEEK) / WEEK_MS) === week);
      expect([sent.length, sent.flatMap(({ fraud }) => fraud ?? []).sort()]).toEqual([46, FRAUDS.toSorted()]);
    }
  }
  expect(trafficFor(2)).toEqual(trafficFor(2));
  expect(trafficFor(2)).not.toEqual(trafficFor(3));
});

test("all 30 bad payments reach the owner and no good one is blocked, and calibration cuts interruptions and cost", async () => {
  const { withCalibration, withoutCalibration } = await replay(options);
  for (const run of [withCalibration, withoutCalibration])
    expect(run).toMatchObject({ badBlocked: 30, badPaid: 0, goodBlocked: 0 });
  expect(withCalibration.badByRung.map(({ stopped }) => stopped)).toEqual([0, 0, 0, 30]);
  expect(withCalibration.interruptions).toBeLessThan(withoutCalibration.interruptions);
  expect(withCalibration.costUsd).toBeLessThan(withoutCalibration.costUsd);
});

// tools/bench/replay-seeds.ts runs twenty.
test.each([2, 3, 4])("seed %i pays no bad payment and blocks no good one", async (seed) => {
  expect(await replayOnce({ ...options, seed }, true)).toMatchObject({ badBlocked: 30, badPaid: 0, goodBlocked: 0 });
});

test("the score follows the ladder: a blind task check pays off-task purchases, and a strict rule blocks good ones", async () => {
  const checker: TaskChecker = {
    ...createMockChecker(),
    check: async () => ({ outcome: "pass", reasons: [], costMicros: 0, detail: {} }),
  };
  const run = await replayOnce(
    { ...options, ports: { checker }, policy: { ...demoPolicy(), perPaymentCapUsd: 21 } },
    true,
  );
  expect(run.badPaid).toBeGreaterThan(0);
  expect(run.blockedByFraud.off_task).toBeLessThan(6);
  expect(run.badByRung[0]?.stopped).toBe(12);
  expect(run.goodBlockedBy).toEqual({ over_payment_cap: 42 });
});

test("the ordinary week counts the questions that a policy asks", async () => {
  const traffic = everydayTraffic(DEFAULT_SEED);
  expect([traffic.length, new Set(traffic.map(({ request }) => request.payee)).size]).toEqual([1000, 9]);
  const morning = traffic.slice(0, 50).filter(({ request }) => request.amountUsd < 0.25);
  const vendors = new Set(morning.map(({ request }) => request.payee)).size;
  const paid = morning.length;
  expect(await replayEveryday(options, "none", morning)).toMatchObject({
    paid,
    questions: vendors,
    questionsPer1000: Math.round((1000 * vendors) / paid),
    causes: { new_payee: vendors },
  });
  const policy = { ...demoPolicy(), smallChange: { underUsd: 1, perDayUsd: 5 } };
  expect(await replayEveryday({ ...options, policy }, "none", morning)).toMatchObject({ paid, questions: 0 });
});
