import { expect, test } from "vitest";
import { routeCaller } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import { GUARDED, TOKENS } from "@/e2e/support/tokens";
import { readPayee } from "@/lib/payees/records";
import type { StepUp } from "@/lib/payments/ports";
import { cancel, decline, stepUp } from "./decisions";

const WALLET: StepUp = {
  name: "Kite",
  mode: "live",
  pollIntervalMs: 1000,
  open: async ({ amountMicros }) => ({
    requestId: "req_1",
    approvalUrl: "https://wallet.example/approve",
    expiresAt: Number.MAX_SAFE_INTEGER,
    amountMicros,
  }),
  check: async () => ({ state: "pending" }),
};

async function waiting(via: "wallet" | "dashboard") {
  const ports = via === "wallet" ? { stepUp: WALLET } : {};
  const { runtime, pay } = await testRuntime({ env: GUARDED, policy: { ownerMinUsd: 0.01 }, ports });
  const { id, intent, approval } = await pay({ agentId: "ops-agent" });
  expect(approval?.via).toBe(via);
  const trust = async () => (await readPayee(runtime.db.read, intent.payee)).trust;
  return { call: routeCaller(runtime, { id, token: TOKENS.owner }), trust, now: runtime.clock.now() };
}

test.each(["wallet", "dashboard"] as const)("a decline is an incident when the %s asks", async (via) => {
  const { call, trust, now } = await waiting(via);
  expect((await call(decline, { token: TOKENS.agent })).status).toBe(403);
  expect((await call(decline)).body).toMatchObject({ status: "blocked", code: "declined" });
  expect(await trust()).toMatchObject({ lastIncidentAt: now });
  expect((await call(decline)).body).toMatchObject({ code: "wrong_state" });
});

test("a cancel says nothing about the payee", async () => {
  const { call, trust } = await waiting("wallet");
  const before = await trust();
  expect((await call(cancel)).body).toMatchObject({ status: "blocked", code: "cancelled" });
  expect(await trust()).toEqual(before);
});

test.each(["approved", "declined"])("the step-up route leaves %s to the wallet", async (answer) => {
  const { call } = await waiting("wallet");
  expect((await call(stepUp, { json: { answer } })).status).toBe(409);
});
