import { plural } from "@/lib/core/text";
import { DAY, HOUR, MINUTE } from "@/lib/core/time";
import type { Code, Finding } from "@/lib/ladder/codes";
import { FAILURES_TO_STOP } from "@/lib/ladder/merchant-breaker";
import { formatUsd, toUsd } from "@/lib/core/money/usd";
import { amountOf } from "./amounts";
import type { Work } from "./engine";
import { enqueueAlert } from "@/lib/alerts/outbox";
import { type Payment, priceOf } from "./state/payment";

const CAPS: Code[] = ["over_payment_cap", "over_agent_cap", "over_new_payee_cap"];

function describe(payment: Payment): string {
  return `${formatUsd(amountOf(payment))} from ${payment.agentId} to ${payment.payee} (${payment.intent.payeeName})`;
}

function alertAbout(
  { engine, tx }: Work,
  payment: Payment,
  kind: string,
  text: string,
  key: string,
  until = tx.now + DAY,
): Promise<void> {
  const { id, agentId, payee, details } = payment;
  const fields = { id, agentId, payee, amountUsd: toUsd(amountOf(payment)) };
  const alert = { kind, text, path: `/r/${id}`, approvalUrl: details.asking?.ticket?.approvalUrl, fields };
  return enqueueAlert(engine, tx, alert, { key: `${kind} ${key}`, until });
}

export function alertOwnerNeeded(work: Work, payment: Payment): Promise<void> {
  const objections = payment.details.steps
    .filter(({ outcome }) => outcome === "escalate")
    .flatMap(({ reasons }) => reasons);
  const text = [`A payment needs you: ${describe(payment)}.`, ...objections.slice(0, 3)].join("\n");
  // After a quorum the wallet asks, which is news of its own.
  const { steps, answers = [] } = payment.details;
  return alertAbout(
    work,
    payment,
    "needs_owner",
    text,
    `${payment.id} ${steps.length}${answers.length > 0 ? " wallet" : ""}`,
  );
}

export function reminderKeyOf({ payeeGroup, details }: Payment<"asking">): string {
  return `${payeeGroup} ${details.asking.reason}`;
}

export function alertAboutToExpire(work: Work, payment: Payment<"asking">): Promise<void> {
  const { expiresAt } = payment.details.asking;
  const minutes = Math.ceil((expiresAt - work.tx.now) / MINUTE);
  const left = minutes > 120 ? plural(Math.floor(minutes / 60), "hour") : plural(minutes, "minute");
  const text = `A payment still waits for an answer, and expires unpaid in ${left}: ${describe(payment)}.`;
  return alertAbout(work, payment, "reminder", text, reminderKeyOf(payment), expiresAt + MINUTE);
}

export function alertUnconfirmed(work: Work, payment: Payment): Promise<void> {
  const text = `Check this payment: ${describe(payment)} may or may not have been paid. It stays counted until you know.`;
  return alertAbout(work, payment, "unconfirmed", text, payment.id);
}

export function alertMerchantFailing(work: Work, payment: Payment): Promise<void> {
  const text = `${payment.payeeGroup} failed ${FAILURES_TO_STOP} paid requests in a row, so Tripwire has stopped signing for it. It lets one through now and then, and resumes by itself.`;
  return alertAbout(work, payment, "merchant_failing", text, payment.payeeGroup, work.tx.now + HOUR);
}

export function alertFalseSuccess(work: Work, payment: Payment): Promise<void> {
  const text = `The merchant said that ${describe(payment)} was paid, but the chain shows that it never was. The amount is released.`;
  return alertAbout(work, payment, "false_success", text, payment.payeeGroup);
}

export function alertOutOfFunds(work: Work, payment: Payment): Promise<void> {
  const text = `The wallet holds too little to pay ${describe(payment)}. Fund it.`;
  return alertAbout(work, payment, "out_of_funds", text, "");
}

export function alertOvercharged(work: Work, payment: Payment): Promise<void> {
  const charged = `${payment.payee} was paid ${formatUsd(payment.countedMicros)}`;
  const text = `${charged}, more than the ${formatUsd(priceOf(payment))} approved. Its payments now come to you.`;
  return alertAbout(work, payment, "overcharged", text, payment.id);
}

export function alertLatePayment(work: Work, payment: Payment): Promise<void> {
  const text = `A payment recorded as not paid was paid after all: ${describe(payment)}. It is counted again.`;
  return alertAbout(work, payment, "paid_late", text, payment.id);
}

export function alertUnexpectedPayer(work: Work, payment: Payment): Promise<void> {
  const text = `The wallet paid ${describe(payment)} from another session or allowance than the one Tripwire named.`;
  return alertAbout(work, payment, "unexpected_payer", text, payment.id);
}

export function alertAgentPaused({ engine, tx }: Work, agentId: string, reason: string): Promise<void> {
  const text = `${agentId} is paused: ${reason}. Its payments are refused until you unpause it.`;
  const alert = { kind: "agent_paused", text, path: "/agents", fields: { agentId } };
  return enqueueAlert(engine, tx, alert, { key: `agent_paused ${agentId}`, until: tx.now });
}

/** Tells the owner when the allowance passes 80% and when a limit first blocks: once a period, and at most once a day. */
export async function alertOnLimits(work: Work, payment: Payment, findings: Finding[]): Promise<void> {
  for (const { code, reason, evidence = {} } of findings) {
    const blocked = `A limit blocked ${describe(payment)}. ${reason}`;
    if (code === "allowance_pressure" && evidence.crosses) {
      await alertAbout(work, payment, "allowance_pressure", reason, payment.kind);
    } else if (CAPS.includes(code)) {
      await alertAbout(work, payment, "limit_reached", blocked, `${code} ${payment.agentId}`);
    } else if (typeof evidence.endsAt === "number" && code !== "over_budget_ask") {
      const until = Math.min(evidence.endsAt, work.tx.now + DAY);
      await alertAbout(work, payment, "limit_reached", blocked, String(evidence.limit), until);
    }
  }
}
