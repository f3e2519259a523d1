import fc from "fast-check";
import { isTripwireError } from "@/lib/core/errors";
import { sha256 } from "@/lib/core/json";
import { usd } from "@/lib/core/money/usd";
import { MINUTE, spanOf } from "@/lib/core/time";
import { cancelPayment, resolvePayment } from "@/lib/payments/actions";
import { recordRailOutcome } from "@/lib/payments/lifecycle";
import type { Rail } from "@/lib/payments/rail";
import { halt, resume } from "@/lib/safety/halt";
import { priced, scriptedRail, wallet } from "./ports";
import { testRuntime } from "./runtime";
import { scriptedAccount } from "./scripted-account";

const cents = fc.integer({ min: 2, max: 900 });
const purchase = fc.record({
  cents,
  payee: fc.constantFrom("searchapi.example", "searchapi.example", "cloudhost.example", "mixer.example"),
  /** Quoted at half of the ceiling. */
  cheaper: fc.boolean(),
  /** A silent merchant answers 500, having taken the money or not. */
  merchant: fc.constantFrom("pays", "pays", "refuses", "silent, charged", "silent"),
});
const DEEDS = ["approve", "decline", "cancel", "resolve", "refund", "return", "replace", "arrive"] as const;

export const bookedHistories = fc.array(
  fc.oneof(
    { weight: 6, arbitrary: purchase },
    { weight: 2, arbitrary: fc.record({ invoiceCents: cents }) },
    { weight: 9, arbitrary: fc.record({ deed: fc.constantFrom(...DEEDS), pick: fc.nat() }) },
    { weight: 3, arbitrary: fc.record({ control: fc.constantFrom("halt", "resume", "resume", "month's end") }) },
  ),
  { minLength: 45, maxLength: 45 },
);

type Step = (typeof bookedHistories extends fc.Arbitrary<infer Steps> ? Steps : never)[number];

/** What the rails and the owner know of a payment, written down without asking Tripwire. */
export interface Line {
  id: string;
  month: number;
  price: number;
  isInvoice: boolean;
  /** What the payee holds, refunds aside. */
  received: number;
  refunded: number;
  /** The rail has not told Tripwire how it ended. */
  inDoubt?: boolean;
  bank?: "in_transit" | "paid" | "returned";
  refused?: boolean;
}

/** Plays a history on a wallet and a bank that keep books of their own, and returns those books. */
export async function playWithBooks(history: Step[]) {
  const chain = scriptedAccount();
  const lines = new Map<string, Line>();
  const wishes = new Map<string, string>();
  const priceIn = (url = "") => Number(new URL(url).searchParams.get("price"));
  const charge = (id: string, dollars: number) =>
    chain.move(dollars, { at: clock.now(), ...(dollars < 0 && { ref: id }), counterparty: walletOf(id) });
  // A wallet for each payment, so that a part refund can only be of that one.
  const walletOf = (id: string) => `0x${sha256(id).slice(0, 40)}`;
  const lineOf = (id: string) => lines.get(id) ?? lines.set(id, { id, received: 0, refunded: 0 } as Line).get(id)!;

  const rail: Rail = {
    ...scriptedRail().rail,
    quote: async ({ request, paymentId }) => priced(priceIn(request?.url), { payTo: [walletOf(paymentId)] }),
    async prepare({ order: { paymentId: ref, request } }) {
      wishes.set(ref, request!.url);
      const onChain = { network: chain.account.network, ref };
      return {
        state: "ready",
        sign: () => ({ request: ref, callLandsWithinMs: 0, validUntil: clock.now() + 30_000, onChain }),
      };
    },
    async send({ request }) {
      const [line, url] = [lineOf(String(request)), wishes.get(String(request))!];
      const merchant = new URL(url).searchParams.get("merchant");
      if (merchant === "refuses") return { state: "not_paid" };
      if (merchant !== "silent") {
        line.received = usd(priceIn(url));
        charge(line.id, -priceIn(url));
      }
      // The wallet's books prove a charge that its merchant kept quiet about.
      line.inDoubt = merchant === "silent";
      return merchant === "pays" ? { state: "paid" } : { state: "unknown" };
    },
    accounts: async () => [chain.account],
  };
  const invoiceRail: Rail = {
    ...scriptedRail().rail,
    async prepare({ order }) {
      lineOf(order.paymentId).price = order.maxMicros;
      return { state: "ready", sign: () => ({ request: order.paymentId, callLandsWithinMs: 0 }) };
    },
    async send({ request }) {
      const line = lineOf(String(request));
      Object.assign(line, { bank: "paid", received: line.price });
      return { state: "paid" };
    },
  };
  const policy = {
    allowanceUsd: 10_000,
    tier1MinUsd: 500,
    tier2MinUsd: 1000,
    ownerMinUsd: 7,
    autoPause: {},
    knownPayees: ["searchapi.example", "cloudhost.example"].map((payee) => ({ payee, payTo: "rotating" })),
    payouts: { allowanceUsd: 10_000, perInvoiceCapUsd: 100 },
  };
  const world = await testRuntime({ policy, ports: { rail, invoiceRail } });
  const { runtime, clock, receipt } = world;
  await world.settle();
  chain.move(1000, { at: clock.now(), counterparty: wallet("d") });

  async function ask(fields: object, price: number, isInvoice: boolean) {
    const month = spanOf("month", clock.now()).startsAt;
    const { payment } = await world.submit({ ...fields });
    const refused = payment.code === "payee_denied";
    Object.assign(lineOf(payment.id), { month, price, isInvoice, refused });
  }

  async function bankSays(line: Line, state: NonNullable<Line["bank"]>) {
    Object.assign(line, { bank: state, received: state === "paid" ? line.price : 0 });
    await runtime.db.write((tx) => recordRailOutcome(runtime, tx, line.id, { state }));
  }

  const waits = async ({ id }: Line) => (await receipt(id)).status === "pending_human";
  const deeds: Record<(typeof DEEDS)[number], [fits: (line: Line) => unknown, act: (line: Line) => unknown]> = {
    approve: [waits, ({ id }) => world.answer(id, "approved")],
    decline: [waits, (line) => world.answer(line.id, "declined").then(() => (line.refused = true))],
    cancel: [waits, ({ id }) => cancelPayment(runtime, id, "owner")],
    resolve: [
      ({ inDoubt }) => inDoubt,
      (line) => resolvePayment(runtime, line.id, "not_paid", "owner").then(() => (line.inDoubt = false)),
    ],
    refund: [
      ({ isInvoice, received, refunded }) => !isInvoice && received > 0 && refunded === 0,
      (line) => charge(line.id, (line.refunded = line.received / 2) / 1e6),
    ],
    return: [({ bank }) => bank === "paid", (line) => bankSays(line, "returned")],
    replace: [({ bank }) => bank === "returned", (line) => bankSays(line, "in_transit")],
    arrive: [({ bank }) => bank === "in_transit", (line) => bankSays(line, "paid")],
  };

  for (const [place, step] of history.entries()) {
    if ("merchant" in step) {
      const { payee, merchant } = step;
      const price = step.cents / (step.cheaper ? 200 : 100);
      const url = `https://${payee}/${place}?${new URLSearchParams({ price: String(price), merchant })}`;
      // A denied payee is never asked for its price.
      const atStake = payee === "mixer.example" ? step.cents / 100 : price;
      await ask({ payee, payeeName: payee, amountUsd: step.cents / 100, url }, usd(atStake), false);
    } else if ("invoiceCents" in step) {
      const amountUsd = step.invoiceCents / 100;
      const invoice = { reference: `INV-${place}`, amount: amountUsd.toFixed(2), currency: "USD" };
      await ask({ amountUsd, invoice }, usd(amountUsd), true);
    } else if ("deed" in step) {
      const [fits, act] = deeds[step.deed];
      const verdicts = await Promise.all([...lines.values()].map(fits));
      const fitting = [...lines.values()].filter((_, index) => verdicts[index]);
      const line = fitting[step.pick % fitting.length];
      await Promise.resolve(line && act(line)).catch((error) => {
        if (!isTripwireError(error) || error.code !== "wrong_state") throw error;
      });
    } else if (step.control === "month's end") clock.set(spanOf("month", clock.now()).endsAt - MINUTE);
    else await (step.control === "halt" ? halt : resume)(runtime, "owner");
    await world.settle(20_000);
  }
  chain.finalize();
  await world.settle(MINUTE);
  return { ...world, lines: [...lines.values()] };
}
