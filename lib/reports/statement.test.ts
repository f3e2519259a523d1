import { expect, test } from "vitest";
import { scriptedRail } from "@/e2e/support/ports";
import { testRuntime } from "@/e2e/support/runtime";
import { spanOf } from "@/lib/core/time";
import { recordRailOutcome } from "@/lib/payments/lifecycle";
import { readStatement } from "./statement";

test("an invoice that the bank sends back moves from paid to unresolved, until it is paid again", async () => {
  const policy = { payouts: { allowanceUsd: 100, perInvoiceCapUsd: 100 } };
  const { runtime, pay, clock } = await testRuntime({ policy, ports: { invoiceRail: scriptedRail().rail } });
  const { id } = await pay({ invoice: { reference: "7", amount: "0.10", currency: "USD" } });
  async function after(state: "paid" | "returned") {
    await runtime.db.write((tx) => recordRailOutcome(runtime, tx, id, { state }));
    const { byAgent, unresolved } = await readStatement(runtime.db.read, spanOf("month", clock.now()));
    return [JSON.stringify(byAgent).includes("research-agent"), unresolved.count];
  }
  expect(await after("returned")).toEqual([false, 1]);
  expect(await after("paid")).toEqual([true, 0]);
});
