import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { enrol, routeCaller } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import { runTripwire } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";
import { demoPolicy } from "@/lib/ladder/demo-policy";

function withDraft(folder: string, changes: object, ...args: string[]) {
  writeFileSync(join(folder, "draft.json"), JSON.stringify({ ...demoPolicy(), ...changes }, null, 2));
  return runTripwire(["policy", ...args, "draft.json"], { folder });
}

test("check refuses a typo by line, and creates nothing", async () => {
  const folder = scratchFolder();
  const { code, stderr } = await withDraft(folder, { ownerMinUSD: 5 }, "check");
  expect([code, stderr]).toEqual([1, expect.stringMatching(/draft\.json, line \d+: .*did you mean "ownerMinUsd"/)]);
  expect((await withDraft(folder, {}, "check")).code).toBe(0);
  expect(readdirSync(folder)).toEqual(["draft.json"]);
});

test("check backtests, apply reaches a running server, and loosening waits for the passkey", async () => {
  const { folder, pay, runtime } = await testRuntime();
  await pay({ amountUsd: 4 });
  const checked = JSON.parse((await withDraft(folder, { perPaymentCapUsd: 3 }, "check", "--json")).stdout);
  expect(checked).toMatchObject({ baseVersion: 1, loosens: false, backtest: { shifts: { blocked: 1 } } });
  expect((await pay({ amountUsd: 5 })).status).toBe("approved");

  await enrol(routeCaller(runtime));
  expect((await withDraft(folder, { perPaymentCapUsd: 3 }, "apply")).stdout).toContain("Version 2 is in force.");
  const loosened = await withDraft(folder, {}, "apply");
  expect([loosened.code, loosened.stderr]).toEqual([
    1,
    expect.stringMatching(/needs your passkey.*\/policy\?preview=pv_/),
  ]);
  expect(await pay({ amountUsd: 6 })).toMatchObject({ code: "over_payment_cap", policyVersion: 2 });
});
