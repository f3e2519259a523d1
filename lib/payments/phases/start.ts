import { messageOf } from "@/lib/core/errors";
import { effectOf, type Finding } from "@/lib/ladder/codes";
import type { RuleInput } from "@/lib/ladder/facts";
import { blocksAmong, standingFindings } from "@/lib/ladder/judge";
import { walletFindings } from "@/lib/ladder/quote-rules";
import { alertOnLimits } from "@/lib/payments/alerts";
import { signalTrust } from "@/lib/payees/records";
import { askOwner } from "./climb";
import { commit } from "@/lib/payments/state/commit";
import { type PaymentEngine, railFor, type Work } from "@/lib/payments/engine";
import { orderOf, type Payment, withDetails } from "@/lib/payments/state/payment";
import type { Preparation, PreparedPayment } from "@/lib/payments/rail";
import { withOutcome } from "./settle";
import { ruleInputAround } from "@/lib/payments/limits/facts";
import { codeStep, withStep } from "@/lib/payments/state/steps";
import { blockedBy, continuing, parked } from "@/lib/payments/state/transitions";

const STEP_NAME = "Final check";

export async function prepare(engine: PaymentEngine, payment: Payment): Promise<Preparation> {
  const { quote, approval } = payment.details;
  try {
    const rail = railFor(engine, payment.kind);
    if (!rail) throw new Error("no rail is set up");
    return await rail.prepare({ order: orderOf(payment), quote, sessionId: approval?.sessionId });
  } catch (error) {
    return {
      state: "refused",
      errorCode: "not_prepared",
      error: `The payment could not be prepared: ${messageOf(error)}`,
    };
  }
}

/** The last state before money can move. Whoever commits it sends this request, and every retry sends the same one. */
export function sending(
  payment: Payment,
  { request, callLandsWithinMs, validUntil, sessionId }: PreparedPayment,
  now: number,
): Payment {
  if (payment.decidedTier === null || payment.decidedTier < payment.plannedTier) {
    throw new Error(`${payment.id} has no pass at its planned tier`);
  }
  const prepared = { request, callLandsWithinMs, validUntil, sessionId };
  const committed = withDetails(payment, { sending: { prepared, firstSentAt: now, lastSentAt: now, attempts: 1 } });
  return continuing({ ...committed, status: "paying", decidedAt: now }, "send", now);
}

/** What stands against paying now, less what the owner has already accepted. */
export function objectionsNow(input: RuleInput, { details }: Payment): Finding[] {
  const findings = [...standingFindings(input), ...walletFindings(input, details.quote?.payTo ?? [])];
  return findings.filter(({ code }) => effectOf(code) === "block" || !details.approval?.codes.includes(code));
}

async function rememberWallets(
  { engine, tx }: Work,
  payment: Payment,
  { candidate, rules, facts }: RuleInput,
): Promise<void> {
  const wallets = (payment.details.quote?.payTo ?? []).filter((wallet) => !facts.trust.wallets.includes(wallet));
  const rotates = facts.trust.rotating || rules.known.entryFor(candidate.payee)?.payTo === "rotating";
  if (wallets.length === 0 || rotates) return;
  const source = { actor: "system", paymentId: payment.id };
  await signalTrust(engine, tx, payment.payeeGroup, { type: "wallets_accepted", wallets }, source);
}

async function start(work: Work, payment: Payment, preparation: Preparation): Promise<Payment> {
  const { now } = work.tx;
  const input = await ruleInputAround(work, payment);
  const objections = objectionsNow(input, payment);
  if (objections.some(({ code }) => code === "halted")) return parked(payment);
  const blocks = blocksAmong(objections);
  if (blocks.length > 0) {
    await alertOnLimits(work, payment, blocks);
    return blockedBy(payment, codeStep(STEP_NAME, blocks, now), now);
  }
  if (objections.length > 0) return askOwner(work, withStep(payment, codeStep(STEP_NAME, objections, now)));
  if (preparation.state === "refused") return withOutcome(work, payment, { ...preparation, state: "not_paid" });
  await rememberWallets(work, payment, input);
  return sending(payment, preparation, now);
}

/** Reads the hard rules, the owner-only codes and the halt again, in the transaction that commits the request. */
export async function runStart(engine: PaymentEngine, payment: Payment): Promise<Payment> {
  const preparation = await prepare(engine, payment);
  return commit(engine, payment, "started", (work) => start(work, payment, preparation));
}
