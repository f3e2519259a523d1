import { anIntent } from "@/e2e/support/intents";
import { intentRequestSchema } from "@/lib/ladder/intent";
import { answerStepUp, approvalTerms, cancelPayment, recheckPayment, resolvePayment } from "@/lib/payments/actions";
import { submitIntent } from "@/lib/payments/lifecycle";
import { requirePayment } from "@/lib/payments/state/rows";
import type { Seen } from "./watcher";
import type { World } from "./world";

/* What agents and the owner do about payments. Each returns false when it found nothing to do. */

export function purchase(number: number, payee: string, amountUsd: number): Record<string, unknown> {
  return {
    agentId: `agent-${number % 2}`,
    payee,
    payeeName: payee,
    amountUsd,
    url: `https://${payee}/items/${number}`,
    requestKey: `purchase-${number}`,
  };
}

export function submit(world: World, fields: Record<string, unknown>): boolean {
  const { trace, watcher } = world.stage;
  const request = intentRequestSchema.parse(anIntent(fields));
  return world.start(async ({ engine }) => {
    const { payment, duplicate } = await submitIntent(engine, request, request.agentId ?? "");
    if (duplicate) trace.reach("agent: given its earlier payment");
    trace.require(
      watcher.payments.has(payment.id),
      "A payment was acknowledged before it and its event were committed.",
    );
  });
}

function withOne(world: World, wanted: (payment: Seen) => boolean, act: (payment: Seen) => boolean): boolean {
  const payment = world.stage.dice.pick(world.stage.watcher.where(wanted));
  return payment !== undefined && act(payment);
}

export function answer(world: World, reply: "approved" | "declined"): boolean {
  const { books } = world.stage;
  return withOne(
    world,
    ({ status, details: { asking } }) =>
      status === "pending_human" && (asking?.via === "dashboard" || asking?.ticket !== undefined),
    ({ id, details }) => {
      const note = (): unknown => (reply === "approved" ? books.passed(id, 3) : books.of(id).causes.add("declined"));
      if (details.asking?.via === "wallet") {
        note();
        world.judges.answerInWallet(id, reply);
        return true;
      }
      return world.start(async ({ engine }) => {
        const terms = approvalTerms(await requirePayment(engine.db.read, id));
        note();
        await answerStepUp(engine, id, { answer: reply, terms, actor: "owner", how: "sign-in" });
      });
    },
  );
}

export function cancel(world: World): boolean {
  return withOne(
    world,
    ({ phase }) => phase !== "done",
    ({ id }) =>
      world.start(({ engine }) => {
        world.stage.books.of(id).causes.add("cancelled");
        return cancelPayment(engine, id, "owner");
      }),
  );
}

const isUnknown = ({ status }: Seen): boolean => status === "payment_unknown";

export function recheck(world: World): boolean {
  return withOne(world, isUnknown, ({ id }) => world.start(({ engine }) => recheckPayment(engine, id, "owner")));
}

/** The owner looks in the wallet and says what is there. A careless one says "not paid" without looking. */
export function resolve(world: World, careless: boolean): boolean {
  return withOne(world, isUnknown, ({ id }) =>
    world.start(({ engine }) => {
      const { causes, chargedMicros } = world.stage.books.of(id);
      causes.add("payment_failed");
      return resolvePayment(engine, id, chargedMicros > 0 && !careless ? "paid" : "not_paid", "owner");
    }),
  );
}
