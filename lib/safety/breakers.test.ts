import { expect, test } from "vitest";
import { recordingNotifier } from "@/e2e/support/ports";
import { testRuntime } from "@/e2e/support/runtime";
import { DAY, HOUR } from "@/lib/core/time";
import { verifyLedger } from "@/lib/reports/verify";
import { usd } from "@/lib/core/money/usd";
import { unpauseAgent } from "./agent-standing";
import { forgiven, NO_ACTIVITY, trippedBreaker, withActivity } from "./breakers";

const NOW = Date.parse("2027-03-17T10:20:00Z");
const LIMITS = { blocksPerHour: 50, spendFactor: 10, minSpendUsd: 100 };

const spending = (...entries: [agoMs: number, dollars: number][]) =>
  entries.reduce((activity, [ago, dollars]) => withActivity(activity, NOW - ago, usd(dollars), 0), NO_ACTIVITY);

test.each<[string, [number, number][], boolean]>([
  ["a first hour, however large", [[0, 5000]], false],
  [
    "ten times the busiest hour",
    [
      [DAY, 20],
      [0, 200],
    ],
    false,
  ],
  [
    "more than that",
    [
      [DAY, 20],
      [0, 200.01],
    ],
    true,
  ],
  [
    "a leap that stays under the minimum",
    [
      [DAY, 1],
      [0, 100],
    ],
    false,
  ],
  [
    "a leap in pieces",
    [
      [DAY, 1],
      [HOUR / 2, 60],
      [0, 60],
    ],
    true,
  ],
  [
    "the busiest hour, not the latest",
    [
      [6 * DAY, 50],
      [DAY, 1],
      [0, 400],
    ],
    false,
  ],
  [
    "a busy hour more than a week ago",
    [
      [8 * DAY, 50],
      [DAY, 1],
      [0, 400],
    ],
    true,
  ],
])("%s", (_name, entries, trips) => {
  expect(trippedBreaker(spending(...entries), LIMITS, NOW) !== undefined).toBe(trips);
  expect(trippedBreaker(spending(...entries), false, NOW)).toBeUndefined();
});

test("unpausing accepts the new pace", () => {
  const resumed = withActivity(forgiven(spending([DAY, 1], [0, 400]), NOW), NOW, usd(400), 0);
  expect(trippedBreaker(resumed, LIMITS, NOW)).toBeUndefined();
});

test("an agent that keeps being blocked is paused, the owner is told, and others go on", async () => {
  const { notifier, alerts } = recordingNotifier();
  const { runtime, pay, settle } = await testRuntime({
    ports: { notifier },
    policy: { autoPause: { blocksPerHour: 3 } },
  });
  const denied = () => pay({ payee: "mixer.example" });
  await denied();
  await settle(HOUR);
  await Promise.all([denied(), denied()]);
  expect((await pay()).status).toBe("approved");
  await denied();
  expect((await pay({ requestKey: "k" })).code).toBe("agent_paused");
  expect((await pay({ agentId: "ops-agent" })).status).toBe("approved");
  expect(alerts.map(({ kind }) => kind)).toEqual(["agent_paused"]);
  await unpauseAgent(runtime, "research-agent", "owner");
  expect((await pay({ requestKey: "k" })).status).toBe("approved");
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
});

test("a leap in real spend pauses the agent", async () => {
  const { pay, settle } = await testRuntime({ policy: { autoPause: { minSpendUsd: 5 } } });
  await pay();
  await settle(3 * HOUR);
  expect([(await pay({ amountUsd: 6 })).status, (await pay()).code]).toEqual(["approved", "agent_paused"]);
});
