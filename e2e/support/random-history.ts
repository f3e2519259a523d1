import fc from "fast-check";
import { createMockRail } from "@/lib/adapters/mocks/rail";
import { isTripwireError } from "@/lib/core/errors";
import { DAY, MINUTE } from "@/lib/core/time";
import { payments } from "@/lib/db/schema/payments";
import { cancelPayment, giveFeedback, resolvePayment } from "@/lib/payments/actions";
import type { Rail } from "@/lib/payments/rail";
import { issueMandate, revokeMandate } from "@/lib/policy/mandates";
import { halt, resume } from "@/lib/safety/halt";
import type { TestRuntime } from "./runtime";

export const WALLET = `0x${"c".repeat(40)}`;

const PAYEES = [
  "searchapi.example",
  "eu.searchapi.example",
  "cloudhost.example",
  "c1oudhost.example",
  "fresh.example",
  "mixer.example",
];
const AGENTS = ["research-agent", "ops-agent"];

const purchase = fc.record({
  agentId: fc.constantFrom(...AGENTS),
  payee: fc.constantFrom(...PAYEES, "searchapi.example", "cloudhost.example"),
  amountUsd: fc.constantFrom(0.1, 0.5, 2, 2, 4, 7, 9, 9, 13, 25, 45, 80),
  /** Tells the rail what to do. */
  body: fc.constantFrom("pay", "pay", "pay", "pay", "cheaper", "unknown", "refuse"),
  underMandate: fc.constantFrom(false, false, false, true),
});

const deeds = ["approve", "approve", "approve", "decline", "cancel", "problem", "fine", "paid", "not_paid"] as const;

/** Bursts of payments, the owner's answers and second thoughts, mandates, halts and the passing of time. */
export const histories = fc.array(
  fc.oneof(
    { weight: 8, arbitrary: fc.record({ burst: fc.array(purchase, { minLength: 1, maxLength: 3 }) }) },
    { weight: 7, arbitrary: fc.record({ deed: fc.constantFrom(...deeds), pick: fc.nat() }) },
    { weight: 3, arbitrary: fc.record({ waitMs: fc.constantFrom(MINUTE, 5 * MINUTE, 59 * MINUTE, DAY, 31 * DAY) }) },
    { weight: 1, arbitrary: fc.record({ control: fc.constantFrom("mandate", "revoke", "halt") }) },
  ),
  { minLength: 40, maxLength: 60 },
);

export const policies = fc.record({
  allowanceUsd: fc.constantFrom(120, 400),
  resetPeriod: fc.constantFrom("never", "daily", "monthly"),
  ownerMinUsd: fc.constantFrom(null, 40),
  newPayeeCapUsd: fc.constantFrom(null, 8),
  duplicateWindowMinutes: fc.constantFrom(10, 60, 3000),
  budgets: fc.subarray([
    { agent: "*", per: "day", maxUsd: 60 },
    { payee: "*", per: "hour", maxCount: 5 },
    { payee: "unlisted", per: "week", maxUsd: 30 },
    { agent: "ops-agent", payee: "eu.searchapi.example", per: "month", maxUsd: 10 },
  ]),
});

/** Quotes, pays, fails or loses track as each intent's body says. */
export function obedientRail(): Rail {
  const simulated = createMockRail();
  const wishes = new Map<string, unknown>();
  return {
    ...simulated,
    async quote({ request, maxMicros }) {
      const priceMicros = request?.body === "cheaper" ? Math.min(maxMicros, 2_000_000) : maxMicros;
      return { state: "priced", priceMicros, binding: true, payTo: [WALLET], summary: {}, terms: null };
    },
    async prepare({ order }) {
      wishes.set(order.paymentId, order.request?.body);
      return { state: "ready", sign: () => ({ request: order.paymentId, callLandsWithinMs: 0 }) };
    },
    async send({ request }) {
      const wish = wishes.get(String(request));
      return { state: wish === "unknown" ? "unknown" : wish === "refuse" ? "not_paid" : "paid" };
    },
  };
}

const FITS = {
  approve: "pending_human",
  decline: "pending_human",
  cancel: "pending_human",
  problem: "approved",
  fine: "blocked",
  paid: "payment_unknown",
  not_paid: "payment_unknown",
};

async function act({ runtime, answer }: TestRuntime, deed: (typeof deeds)[number], pick: number): Promise<unknown> {
  const fitting = (await runtime.db.read.select().from(payments)).filter(({ status }) => status === FITS[deed]);
  const id = fitting[pick % fitting.length]?.id;
  if (!id) return undefined;
  if (deed === "approve" || deed === "decline") return answer(id, `${deed}d`);
  if (deed === "cancel") return cancelPayment(runtime, id, "owner");
  return deed === "problem" || deed === "fine"
    ? giveFeedback(runtime, id, deed, "owner")
    : resolvePayment(runtime, id, deed, "owner");
}

export async function live(
  world: TestRuntime,
  history: typeof histories extends fc.Arbitrary<infer Steps> ? Steps : never,
) {
  const { runtime, clock } = world;
  const issue = () =>
    issueMandate(runtime, {
      agentId: "ops-agent",
      task: "Search for tidal power",
      maxMicros: 20_000_000,
      payees: null,
      expiresAt: clock.now() + 2 * DAY,
    });
  let mandateId = (await issue()).id;
  let halted = false;
  for (const step of history) {
    if ("burst" in step) {
      const intents = step.burst.map(({ underMandate, ...fields }) => ({
        ...fields,
        payeeName: fields.payee,
        url: `https://${fields.payee}/buy`,
        method: "POST",
        mandateId: underMandate ? mandateId : undefined,
      }));
      await Promise.all(intents.map(world.submit));
      if (halted) await resume(runtime, "owner");
      halted = false;
    } else if ("deed" in step) {
      await act(world, step.deed, step.pick).catch((error) => {
        if (!isTripwireError(error) || error.code !== "wrong_state") throw error;
      });
    } else if ("control" in step) {
      if (step.control === "mandate") mandateId = (await issue()).id;
      if (step.control === "revoke") await revokeMandate(runtime, mandateId);
      if (step.control === "halt") halted = await halt(runtime, "owner").then(() => true);
    }
    await world.settle("waitMs" in step ? step.waitMs : 1000);
  }
}
