import { expect, test } from "vitest";
import { anIntent } from "@/e2e/support/intents";
import { scriptedRail } from "@/e2e/support/ports";
import { testRuntime } from "@/e2e/support/runtime";
import { MINUTE } from "@/lib/core/time";
import { readState } from "@/lib/reports/state";
import { verifyLedger } from "@/lib/reports/verify";
import { intentRequestSchema } from "@/lib/ladder/intent";
import { readHead } from "@/lib/ledger/ledger";
import { halt, resume } from "@/lib/safety/halt";
import { testIntent } from "./submit";

test("a payment that tier 0 passes is two ledger events, and its receipt hides header values", async () => {
  const { runtime, pay } = await testRuntime();
  await pay();
  const before = await readHead(runtime.db.read);
  const receipt = await pay({ payee: "HTTPS://WWW.SearchAPI.example./x", headers: { "x-api-key": "hunter2" } });
  expect(receipt).toMatchObject({ status: "approved", decidedTier: 0, intent: { payee: "searchapi.example" } });
  expect(receipt.payment).toMatchObject({ executed: true, state: "paid", mode: "mock", amountUsd: 0.1 });
  expect(JSON.stringify(receipt)).not.toContain("hunter2");
  expect((await readHead(runtime.db.read)).seq - before.seq).toBe(2);
});

test("one request key is one payment, for one agent and one purchase", async () => {
  const { rail, sent } = scriptedRail();
  const { submit, settle } = await testRuntime({ ports: { rail } });
  const submissions = await Promise.all(Array.from({ length: 50 }, () => submit({ requestKey: "k" })));
  await settle();
  expect(new Set(submissions.map(({ payment }) => payment.id)).size).toBe(1);
  expect(sent).toHaveLength(1);
  expect((await submit({ requestKey: "k", purpose: "Reworded" })).duplicate).toBe(true);
  expect((await submit({ requestKey: "k", agentId: "ops-agent" })).duplicate).toBe(false);
  const others = [
    { amountUsd: 0.2 },
    { payee: "cloudhost.example" },
    { method: "POST" },
    { body: {} },
    { mandateId: "m" },
    { url: "https://searchapi.example/" },
  ];
  for (const other of others)
    await expect(submit({ requestKey: "k", ...other })).rejects.toMatchObject({ code: "request_key_reused" });
});

test("a halt leaves the request key free, and a denial does not", async () => {
  const { runtime, pay } = await testRuntime();
  await halt(runtime, "owner");
  expect((await pay({ requestKey: "k" })).code).toBe("halted");
  await resume(runtime, "owner");
  expect((await pay({ requestKey: "k" })).status).toBe("approved");
  const denied = { requestKey: "d", payee: "mixer.example" };
  expect((await pay(denied)).id).toBe((await pay(denied)).id);
});

test("concurrent intents cannot overdraw the allowance", async () => {
  const { runtime, submit, settle } = await testRuntime({ policy: { allowanceUsd: 1, perPaymentCapUsd: 1 } });
  const submissions = await Promise.all(Array.from({ length: 5 }, (_, n) => submit({ amountUsd: 0.4 + n / 1000 })));
  await settle();
  expect(submissions.filter(({ payment }) => payment.code === "over_allowance")).toHaveLength(3);
  expect((await readState(runtime, "owner", [])).spentUsd).toBe(0.801);
  expect(await verifyLedger(runtime)).toMatchObject({ ok: true });
});

test("a duplicate is seen across subdomains and agents, until the window closes", async () => {
  const { pay, answer, settle } = await testRuntime();
  await pay({ amountUsd: 0.5 });
  const repeat = await pay({ amountUsd: 0.5, payee: "eu.searchapi.example", agentId: "ops-agent" });
  expect(repeat.steps[0]!.codes).toEqual(["duplicate_charge"]);
  await answer(repeat.id, "declined");
  await settle(60 * MINUTE);
  expect((await pay({ amountUsd: 0.5 })).steps[0]!.codes).toEqual([]);
});

test("the rate limit holds one agent and not the next, and a repeat is always answered", async () => {
  const { submit, settle } = await testRuntime({ env: { TRIPWIRE_RATE_LIMIT_PER_MIN: "2" } });
  await Promise.all([submit({ requestKey: "k" }), submit()]);
  await expect(submit()).rejects.toMatchObject({ code: "rate_limited" });
  expect((await submit({ requestKey: "k" })).duplicate).toBe(true);
  await submit({ agentId: "ops-agent" });
  await settle(MINUTE);
  await submit();
});

test("one supplier and reference is one invoice", async () => {
  const { rail } = scriptedRail();
  const { submit } = await testRuntime({
    ports: { invoiceRail: rail },
    policy: { payouts: { allowanceUsd: 100, perInvoiceCapUsd: 100 } },
  });
  const invoice = (reference: string, amount = "0.10") => ({ invoice: { reference, amount, currency: "USD" } });
  const first = await submit({ ...invoice("INV-0042"), requestKey: "a" });
  expect(await submit({ ...invoice("inv 0042", "0.1"), requestKey: "b" })).toMatchObject({
    duplicate: true,
    payment: { id: first.payment.id },
  });
  await expect(submit(invoice("INV0042", "9"))).rejects.toMatchObject({ code: "wrong_state" });
  const foreign = await submit({ ...invoice("INV-0042"), agentId: "ops-agent" }).catch((error) => error);
  expect(foreign.code).toBe("wrong_state");
  expect(foreign.message).not.toContain(first.payment.id);
});

test("a dry run judges as live traffic would, and stores nothing", async () => {
  const { runtime } = await testRuntime();
  const before = await readHead(runtime.db.read);
  const request = intentRequestSchema.parse(anIntent({ payee: "acme-bi11ing.example" }));
  expect(await testIntent(runtime, request, "a")).toMatchObject({
    outcome: "escalate",
    plannedTier: 2,
    codes: ["lookalike_payee"],
  });
  expect(await readHead(runtime.db.read)).toEqual(before);
});
