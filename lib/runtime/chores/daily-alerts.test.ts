import { expect, test } from "vitest";
import { testRuntime } from "@/e2e/support/runtime";
import { DAY, MINUTE } from "@/lib/core/time";
import { holdsHead } from "@/lib/ledger/anchor";
import { deliverDueAlerts } from "@/lib/alerts/delivery";
import { publishHead } from "./daily-alerts";

async function headsPublished(hasAnchor: boolean, waitsMs: number[]) {
  const heads: string[] = [];
  const { runtime, clock } = await testRuntime({
    ports: { notifier: { send: async ({ fields }) => void heads.push(String(fields?.head)) } },
  });
  for (const waitMs of waitsMs) {
    clock.advance(waitMs);
    await publishHead(hasAnchor ? runtime : { ...runtime, anchor: undefined });
    await deliverDueAlerts(runtime);
  }
  return Promise.all(heads.map((head) => holdsHead(runtime.db.read, head)));
}

test("a host with no anchor publishes a head that verifies, once a day", async () => {
  expect(await headsPublished(false, [0, MINUTE, DAY])).toEqual([true, true]);
});

test("a host with its own anchor publishes none", async () => {
  expect(await headsPublished(true, [0, DAY])).toEqual([]);
});
