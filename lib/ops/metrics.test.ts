import { readFileSync } from "node:fs";
import { expect, test, vi } from "vitest";
import { scriptedRail } from "@/e2e/support/ports";
import { testRuntime } from "@/e2e/support/runtime";
import { MINUTE } from "@/lib/core/time";
import { readMetrics } from "./metrics";

test("counts outcomes, times phases and shows what waits, and names no agent or payee", async () => {
  const { runtime, pay, settle } = await testRuntime({ ports: { checker: undefined, panel: undefined } });
  const { intent } = await pay({ amountUsd: 0.02 });
  await pay({ amountUsd: 9000 });
  await pay({ payee: "stranger.example", amountUsd: 4 });
  await settle(MINUTE);
  const text = await readMetrics(runtime);

  expect(text.split("\n")).toEqual(
    expect.arrayContaining([
      'tripwire_decisions_total{status="approved",code="none",tier="0"} 1',
      'tripwire_decisions_total{status="blocked",code="over_payment_cap",tier="0"} 1',
      'tripwire_phase_seconds_count{phase="total"} 2',
      'tripwire_phase_seconds_count{phase="send"} 1',
      'tripwire_open_payments{status="pending_human"} 1',
      'tripwire_oldest_open_payment_seconds{status="pending_human"} 60',
      "tripwire_halted 0",
    ]),
  );
  for (const name of [intent.agentId, intent.payee, "stranger"]) expect(text).not.toContain(name);
  const inRules = readFileSync("docs/prometheus-rules.yml", "utf8").match(/tripwire_\w+/g)!;
  for (const name of inRules) expect(text).toContain(`# TYPE ${name.replace(/_bucket$/, "")} `);
});

test("a burst of blocks shows whole on an instance that did not see it, for 15 minutes", async () => {
  const { pay, folder, clock } = await testRuntime();
  await Promise.all([pay({ amountUsd: 9000 }), pay({ amountUsd: 9001 }), pay({ amountUsd: 0.02 })]);
  const { runtime } = await testRuntime({ folder, clock });
  expect(await readMetrics(runtime)).toContain("\ntripwire_recently_blocked_payments 2\n");
  clock.advance(15 * MINUTE);
  expect(await readMetrics(runtime)).toContain("\ntripwire_recently_blocked_payments 0\n");
});

test("logs one line for a payment, and one more only when its outcome changes", async () => {
  let isSettled = false;
  const { rail } = scriptedRail({
    send: () => ({ state: "unknown" }),
    lookup: () => ({ state: isSettled ? "paid" : "unknown" }),
  });
  const { runtime, pay, settle } = await testRuntime({ ports: { rail } });
  const info = vi.spyOn(runtime.log, "info");
  const { id } = await pay({ amountUsd: 0.02 });
  await settle(MINUTE);
  isSettled = true;
  await settle(10 * MINUTE);
  expect(info.mock.calls).toMatchObject([
    [{ id, status: "payment_unknown", amountUsd: 0.02, ms: { total: 0 } }, "payment"],
    [{ id, status: "approved", ms: undefined }, "payment"],
  ]);
});
