import { messageOf } from "@/lib/core/errors";
import { effectOf, type Finding } from "@/lib/ladder/codes";
import type { RuleInput } from "@/lib/ladder/facts";
import { standingFindings } from "@/lib/ladder/judge";
import { walletFindings } from "@/lib/ladder/quote-rules";
import { type PaymentEngine, railFor } from "@/lib/payments/engine";
import type { Preparation, PreparedPayment } from "@/lib/payments/rail";
import { orderOf, type Payment } from "@/lib/payments/state/payment";

function notPrepared(error: unknown): Preparation & { state: "refused" } {
  return {
    state: "refused",
    errorCode: "not_prepared",
    error: `The payment could not be prepared: ${messageOf(error)}`,
  };
}

export async function prepare(
  engine: PaymentEngine,
  payment: Payment,
  quote = payment.details.quote,
): Promise<Preparation> {
  try {
    const rail = railFor(engine, payment.kind);
    if (!rail) throw new Error("no rail is set up");
    return await rail.prepare({ order: orderOf(payment), quote, sessionId: payment.details.approval?.sessionId });
  } catch (error) {
    return notPrepared(error);
  }
}

/** The request that every retry will send, or why there is none. */
export async function sign(preparation: Preparation): Promise<PreparedPayment | (Preparation & { state: "refused" })> {
  try {
    return preparation.state === "ready" ? await preparation.sign() : preparation;
  } catch (error) {
    return notPrepared(error);
  }
}

/** What stands against paying now, less what the owner has already accepted. */
export function objectionsNow(input: RuleInput, { details, countedMicros }: Payment): Finding[] {
  const reserved = { ...input, candidate: { ...input.candidate, amountMicros: countedMicros } };
  const findings = [...standingFindings(reserved), ...walletFindings(reserved, details.quote?.payTo ?? [])];
  return findings.filter(({ code }) => effectOf(code) === "block" || !details.approval?.codes.includes(code));
}
