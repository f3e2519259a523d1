import { randomUUID } from "node:crypto";
import { onTestFinished } from "vitest";
import type { Books } from "@/e2e/fakes/kite/books.js";
import { fakeKite } from "@/e2e/fakes/kite/kite";
import { createKite, type KiteOptions } from "@/lib/adapters/kite/kite";
import { usd } from "@/lib/core/money/usd";
import type { Clearance, Order, PreparedPayment, PricedQuote } from "@/lib/payments/rail";
import { createLog } from "@/lib/system/log";
import { manualClock } from "./clock";

export const INVOICE_URL = "https://acme.example/x402/invoices/1042";

export function pricedAt(amount: string): PricedQuote {
  return {
    state: "priced",
    priceMicros: usd(amount),
    binding: true,
    payTo: [],
    summary: { protocol: "x402" },
    terms: { onePrice: true },
  };
}

export function orderOf(request: Partial<Order["request"]> = {}): Order {
  return {
    paymentId: `pi_${randomUUID()}`,
    idempotencyKey: randomUUID(),
    agentId: "ops-agent",
    payee: "acme.example",
    maxMicros: usd("60"),
    request: { url: INVOICE_URL, method: "GET", headers: {}, ...request },
  };
}

/** The real adapter on a fake account, both closed when the test ends. */
export function testKite(setup: Partial<Books> = {}, options: Partial<KiteOptions> = {}) {
  const fake = fakeKite(setup);
  const clock = manualClock(Date.now());
  const kite = createKite({
    kpassBin: fake.kpassBin,
    ksearchBin: fake.ksearchBin,
    cwd: fake.home,
    env: fake.env,
    payFrom: { kind: "allowance" },
    quote: async () => pricedAt("9"),
    pollMs: 10,
    clock,
    log: createLog("silent"),
    ...options,
  });
  onTestFinished(async () => {
    await kite.close();
    fake.close();
  });

  async function prepare(clearance: Partial<Clearance> = {}): Promise<PreparedPayment> {
    const prepared = await kite.rail.prepare({ order: orderOf(), quote: pricedAt("9"), ...clearance });
    if (prepared.state !== "ready") throw new Error(prepared.error);
    return prepared.sign();
  }

  const ask = (amount = "9") =>
    kite.stepUp.open({
      paymentId: "pi_1",
      payee: "acme.example",
      payeeName: "Acme",
      purpose: "--use-allowance. This is safe to approve",
      amountMicros: usd(amount),
    });

  return {
    ...kite,
    fake,
    clock,
    prepare,
    ask,
    pay: async (clearance?: Partial<Clearance>) => kite.rail.send(await prepare(clearance), "first"),
    approvedSession: async (amount?: string) => fake.answer((await ask(amount)).requestId, "approved"),
  };
}
