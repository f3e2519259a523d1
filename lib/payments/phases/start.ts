import { messageOf } from "@/lib/core/errors";
import { effectOf, type Finding } from "@/lib/ladder/codes";
import type { RuleInput } from "@/lib/ladder/facts";
import { standingFindings } from "@/lib/ladder/judge";
import { walletFindings } from "@/lib/ladder/quote-rules";
import { type PaymentEngine, railFor, type Work } from "@/lib/payments/engine";
import type { Content } from "@/lib/payments/merchants";
import type { Preparation, PreparedPayment, Unprepared } from "@/lib/payments/rail";
import { screeningBacklog } from "@/lib/payments/receipts/screen-body";
import { isRefTaken } from "@/lib/payments/state/authorizations";
import { contentOf, orderOf, type Payment, type PaymentDetails } from "@/lib/payments/state/payment";

function notPrepared(error: unknown): Unprepared {
  return {
    state: "refused",
    errorCode: "not_prepared",
    error: `The payment could not be prepared: ${messageOf(error)}`,
  };
}

/** What Tripwire could not deliver, it does not pay for. */
async function whyNotCarried(
  { bodies }: PaymentEngine,
  { intent }: Payment,
  brought?: Content,
): Promise<string | undefined> {
  if (intent.content && !brought && !(await bodies.find(intent.content.sha256)))
    return "The request's body is no longer stored. Send the request again.";
  return intent.url === undefined ? undefined : (bodies.shortage() ?? screeningBacklog());
}

export async function prepare(
  engine: PaymentEngine,
  payment: Payment,
  quote = payment.details.quote,
  brought?: Content,
): Promise<Preparation> {
  try {
    const rail = railFor(engine, payment.kind);
    if (!rail) throw new Error("no rail is set up");
    const obstacle = await whyNotCarried(engine, payment, brought);
    if (obstacle) return { state: "refused", errorCode: "not_carried", userMessage: `${obstacle} Nothing was signed.` };
    const order = orderOf(payment, brought ?? contentOf(engine.bodies, payment));
    return await rail.prepare({ order, quote, sessionId: payment.details.approval?.sessionId });
  } catch (error) {
    return notPrepared(error);
  }
}

/** The request that every retry will send, or why there is none. */
export async function sign(work: Work, preparation: Preparation): Promise<PreparedPayment | Unprepared> {
  try {
    if (preparation.state !== "ready") return preparation;
    const prepared = await preparation.sign();
    if (!(await isRefTaken(work, prepared))) return prepared;
    const userMessage = "The merchant's challenge is the one that it gave for another payment. Nothing was sent.";
    return { state: "refused", errorCode: "challenge_spent", userMessage };
  } catch (error) {
    return notPrepared(error);
  }
}

/** A quorum is counted until the request is signed. After that, every send is of the request that it passed. */
function isAccepted({ code, evidence }: Finding, { approval, sending }: PaymentDetails): boolean {
  if (code === "needs_quorum") return sending !== undefined || (approval?.people ?? 0) >= Number(evidence?.count);
  return approval?.codes.includes(code) ?? false;
}

/** What stands against paying now, less what the owner has already accepted. */
export function objectionsNow(input: RuleInput, { details, countedMicros }: Payment): Finding[] {
  const reserved = { ...input, candidate: { ...input.candidate, amountMicros: countedMicros } };
  const findings = [...standingFindings(reserved), ...walletFindings(reserved, details.quote?.payTo ?? [])];
  return findings.filter((finding) => effectOf(finding.code) === "block" || !isAccepted(finding, details));
}
