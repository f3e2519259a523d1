import type { Principal } from "@/lib/identity/principal";
import { explorerUrl } from "@/lib/core/explorers";
import { type Micros, toUsd } from "@/lib/core/money/usd";
import { isoTime } from "@/lib/core/time";
import { amountOf, amountsOf } from "@/lib/payments/amounts";
import { type Deed, type KeptResponse, type Payment, priceOf } from "@/lib/payments/state/payment";
import { stepsForAgent } from "./agent-view";
import type { PaymentResult, Receipt } from "./schema";

/** Only the owner may see a wallet's approval link. */
export type Audience = Principal["role"];

const HIDDEN = "[hidden]";

function paymentResultOf({ details: { result, idempotencyKey }, countedMicros }: Payment): PaymentResult | undefined {
  if (!result) return undefined;
  const { state, mayLandUntil, ...evidence } = result;
  return {
    executed: state === "paid",
    state: state === "in_transit" ? "held" : state,
    ...evidence,
    explorerUrl: result.mode === "live" ? explorerUrl(result.chain, "tx", result.txHash) : undefined,
    idempotencyKey,
    amountUsd: state === "paid" || state === "returned" ? toUsd(countedMicros) : undefined,
    mayLandUntil: mayLandUntil === undefined ? undefined : isoTime(mayLandUntil),
  };
}

function amountsInUsd(payment: Payment): Receipt["amounts"] {
  const { requested, quoted, paid, unresolved, returned, stopped } = amountsOf(payment);
  const inUsd = (micros: Micros | undefined): number | undefined => (micros === undefined ? undefined : toUsd(micros));
  return {
    requestedUsd: toUsd(requested),
    quotedUsd: inUsd(quoted),
    paidUsd: inUsd(paid),
    unresolvedUsd: inUsd(unresolved),
    returnedUsd: inUsd(returned),
    stoppedUsd: inUsd(stopped),
  };
}

function approvalOf(payment: Payment, audience: Audience): Receipt["approval"] {
  const { asking } = payment.details;
  if (!asking) return undefined;
  const approvalUrl = audience === "owner" ? asking.ticket?.approvalUrl : undefined;
  return {
    expiresAt: isoTime(asking.expiresAt),
    amountUsd: toUsd(priceOf(payment)),
    via: asking.via,
    needed: asking.needed,
    approvalUrl,
  };
}

function byPerson(
  { personId, name, at, note }: Omit<Deed, "action">,
  audience: Audience,
): Omit<Deed, "action" | "at"> & { at: string } {
  return { personId, name, at: isoTime(at), note: audience === "agent" ? undefined : note };
}

function retryAtOf({ code, details }: Payment): string | undefined {
  if (code !== "merchant_failing") return undefined;
  return (details.steps.at(-1)?.detail?.[code] as { retryAt?: string } | undefined)?.retryAt;
}

function shownResponse({ receivedAt, ...response }: KeptResponse): Receipt["response"] {
  return { body: "", truncated: response.bytes !== 0, ...response };
}

/** What the payment's row alone can say. `fullReceipt` adds the start of what was bought. */
export function receiptOf(payment: Payment, audience: Audience): Receipt {
  const { intent, details, decidedAt } = payment;
  const headers = intent.headers && Object.fromEntries(Object.keys(intent.headers).map((name) => [name, HIDDEN]));
  return {
    id: payment.id,
    intent: { ...intent, headers },
    status: payment.status,
    code: payment.code ?? undefined,
    amountUsd: toUsd(amountOf(payment)),
    amounts: amountsInUsd(payment),
    waitsForResume: payment.waitsOn === "halt" || undefined,
    retryAt: retryAtOf(payment),
    plannedTier: payment.plannedTier,
    decidedTier: payment.decidedTier ?? undefined,
    steps: audience === "agent" ? stepsForAgent(details.steps) : details.steps,
    verificationCostUsd: toUsd(payment.costMicros),
    policyVersion: payment.policyVersion,
    lessons: details.lessons,
    approval: approvalOf(payment, audience),
    approvals: details.answers?.map((given) => ({ ...byPerson(given, audience), answer: given.answer })),
    actions: details.deeds?.map((deed) => ({ ...byPerson(deed, audience), action: deed.action })),
    sharesReviewOf: audience === "agent" ? undefined : details.sharesReviewOf,
    payment: paymentResultOf(payment),
    response: details.response && shownResponse(details.response),
    feedback: details.feedback,
    createdAt: isoTime(payment.createdAt),
    decidedAt: decidedAt === null ? undefined : isoTime(decidedAt),
  };
}
