import { eq } from "drizzle-orm";
import { enqueueAlert, isQuiet } from "@/lib/alerts/outbox";
import { formatUsd, toUsd } from "@/lib/core/money/usd";
import { plural } from "@/lib/core/text";
import { DAY, HOUR, MINUTE } from "@/lib/core/time";
import { payments } from "@/lib/db/schema/payments";
import type { Code, Finding } from "@/lib/ladder/codes";
import { FAILURES_TO_STOP } from "@/lib/ladder/merchant-breaker";
import { amountOf } from "./amounts";
import type { PaymentEngine, Work } from "./engine";
import { asPayment, type Payment, priceOf } from "./state/payment";

const CAPS: Code[] = ["over_payment_cap", "over_agent_cap", "over_new_payee_cap"];

/** The share of its wait that a payment has left when people are reminded of it. */
const LAST_STRETCH = 1 / 4;

interface News {
  text: string;
  /** News of one kind under one key is told once, and then not again for `quietMs`. The payment's id, unless given. */
  key?: string;
  quietMs?: number;
}

function describe(payment: Payment): string {
  return `${formatUsd(amountOf(payment))} from ${payment.agentId} to ${payment.payee} (${payment.intent.payeeName})`;
}

function tell({ engine, tx }: Work, kind: string, payment: Payment, news: News): Promise<void> {
  const { id, agentId, payee, details } = payment;
  const { text, key = id, quietMs = DAY } = news;
  const fields = { id, agentId, payee, amountUsd: toUsd(amountOf(payment)) };
  const alert = { kind, text, path: `/r/${id}`, approvalUrl: details.asking?.ticket?.approvalUrl, fields };
  return enqueueAlert(engine, tx, alert, { key: `${kind} ${key}`, until: tx.now + quietMs });
}

/** What can befall a payment, by the kind of its alert. */
const NEWS = {
  needs_owner(payment) {
    const { steps, answers = [] } = payment.details;
    const objections = steps.filter(({ outcome }) => outcome === "escalate").flatMap(({ reasons }) => reasons);
    const text = [`A payment needs you: ${describe(payment)}.`, ...objections.slice(0, 3)].join("\n");
    // After a quorum the wallet asks, which is news of its own.
    return { text, key: `${payment.id} ${steps.length}${answers.length > 0 ? " wallet" : ""}` };
  },
  unconfirmed: (payment) => ({
    text: `Check this payment: ${describe(payment)} may or may not have been paid. It stays counted until you know.`,
  }),
  merchant_failing: ({ payeeGroup }) => ({
    text: `${payeeGroup} failed ${FAILURES_TO_STOP} paid requests in a row, so Tripwire has stopped signing for it. It lets one through now and then, and resumes by itself.`,
    key: payeeGroup,
    quietMs: HOUR,
  }),
  false_success: (payment) => ({
    text: `The merchant said that ${describe(payment)} was paid, but the chain shows that it never was. The amount is released.`,
    key: payment.payeeGroup,
  }),
  out_of_funds: (payment) => ({ text: `The wallet holds too little to pay ${describe(payment)}. Fund it.`, key: "" }),
  overcharged: (payment) => ({
    text: `${payment.payee} was paid ${formatUsd(payment.countedMicros)}, more than the ${formatUsd(priceOf(payment))} approved. Its payments now come to you.`,
  }),
  paid_late: (payment) => ({
    text: `A payment recorded as not paid was paid after all: ${describe(payment)}. It is counted again.`,
  }),
  unexpected_payer: (payment) => ({
    text: `The wallet paid ${describe(payment)} from another session or allowance than the one Tripwire named.`,
  }),
} satisfies Record<string, (payment: Payment) => News>;

export function alertOf(work: Work, kind: keyof typeof NEWS, payment: Payment): Promise<void> {
  return tell(work, kind, payment, NEWS[kind](payment));
}

export function alertAgentPaused({ engine, tx }: Work, agentId: string, reason: string): Promise<void> {
  const text = `${agentId} is paused: ${reason}. Its payments are refused until you unpause it.`;
  const alert = { kind: "agent_paused", text, path: "/agents", fields: { agentId } };
  return enqueueAlert(engine, tx, alert, { key: `agent_paused ${agentId}`, until: tx.now });
}

/** Tells the owner when the allowance passes 80% and when a limit first blocks: once a period, and at most once a day. */
export async function alertOnLimits(work: Work, payment: Payment, findings: Finding[]): Promise<void> {
  for (const { code, reason, evidence = {} } of findings) {
    const text = `A limit blocked ${describe(payment)}. ${reason}`;
    if (code === "allowance_pressure" && evidence.crosses) {
      await tell(work, "allowance_pressure", payment, { text: reason, key: payment.kind });
    } else if (CAPS.includes(code)) {
      await tell(work, "limit_reached", payment, { text, key: `${code} ${payment.agentId}` });
    } else if (typeof evidence.endsAt === "number" && code !== "over_budget_ask") {
      const quietMs = Math.min(evidence.endsAt - work.tx.now, DAY);
      await tell(work, "limit_reached", payment, { text, key: String(evidence.limit), quietMs });
    }
  }
}

function reminder(payment: Payment, key: string, leftMs: number): News {
  const minutes = Math.ceil(leftMs / MINUTE);
  const left = minutes > 120 ? plural(Math.floor(minutes / 60), "hour") : plural(minutes, "minute");
  const text = `A payment still waits for an answer, and expires unpaid in ${left}: ${describe(payment)}.`;
  return { text, key, quietMs: leftMs + MINUTE };
}

/** Payments that wait for the same payee and reason share a reminder, as they shared an alert. */
export async function remindOfWaiting(engine: PaymentEngine): Promise<void> {
  const { db, clock } = engine;
  const waiting = await db.read.select().from(payments).where(eq(payments.status, "pending_human"));
  for (const payment of waiting.map(asPayment)) {
    if (payment.state !== "asking") continue;
    const { since, expiresAt, reason } = payment.details.asking;
    const leftMs = expiresAt - clock.now();
    if (leftMs <= 0 || leftMs > (expiresAt - since) * LAST_STRETCH) continue;
    const key = `${payment.payeeGroup} ${reason}`;
    if (await isQuiet(engine, `reminder ${key}`)) continue;
    await db.write((tx) => tell({ engine, tx }, "reminder", payment, reminder(payment, key, expiresAt - tx.now)));
  }
}
