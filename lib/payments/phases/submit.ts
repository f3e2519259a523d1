import { randomUUID } from "node:crypto";
import { TripwireError } from "@/lib/core/errors";
import { MINUTE } from "@/lib/core/time";
import { spendAttempt } from "@/lib/identity/rate-limit";
import { allDone } from "@/lib/db/sql";
import { type Candidate, candidateOf, invoiceKeyOf, purchaseFingerprint } from "@/lib/ladder/candidate";
import type { Intent, IntentRequest } from "@/lib/ladder/intent";
import { judge, type Judgement } from "@/lib/ladder/judge";
import { parsePayee } from "@/lib/screening/payee";
import { newId } from "@/lib/system/ids";
import { alertOnLimits } from "@/lib/payments/alerts";
import { findByInvoice, findByRequestKey } from "@/lib/payments/state/rows";
import { withoutSecrets } from "@/lib/payments/state/commit";
import { type PaymentEngine, railFor, type Work } from "@/lib/payments/engine";
import type { Payment } from "@/lib/payments/state/payment";
import { joinSplit } from "./split-review";
import { prepare, sending } from "./start";
import type { Preparation } from "@/lib/payments/rail";
import { savePayment } from "@/lib/payments/state/save";
import { type LiveRuleInput, ruleInputFor } from "@/lib/payments/limits/facts";
import { codeStep } from "@/lib/payments/state/steps";
import { blocked } from "@/lib/payments/state/transitions";

export interface Submission {
  payment: Payment;
  /** The payment is an earlier one, and nothing new was stored. */
  duplicate: boolean;
}

function invalid(path: string, message: string): TripwireError {
  return new TripwireError("invalid_request", `The intent is not valid. ${path}: ${message}`, {
    issues: [{ path, message }],
  });
}

/** Makes the payee canonical, and holds the intent to what this server needs. */
function intentOf(engine: PaymentEngine, request: IntentRequest, agentId: string): Intent {
  const parsed = parsePayee(request.payee, engine.privateHosts);
  if ("problem" in parsed) throw invalid("payee", parsed.problem);
  if (engine.live && engine.ports.rail && !request.url && !request.invoice) {
    throw invalid("url", "is required in live mode. Give the merchant's https endpoint.");
  }
  // Hiding a secret in these would change the purchase, and sending it would hand it to the merchant.
  const leaky = (["url", "headers", "body"] as const).find(
    (field) => request[field] && withoutSecrets(engine, request[field]) !== request[field],
  );
  if (leaky) throw invalid(leaky, "holds one of Tripwire's own keys, which must not reach a merchant. Leave it out.");
  return { ...withoutSecrets(engine, request), agentId, payee: parsed.payee.id, method: request.method ?? "GET" };
}

function newPayment(candidate: Candidate, now: number): Payment {
  const { intent, kind, payee, amountMicros } = candidate;
  return {
    seq: 0,
    id: newId("pi", now),
    createdAt: now,
    agentId: intent.agentId,
    requestKey: intent.requestKey ?? null,
    invoiceKey: invoiceKeyOf(candidate) ?? null,
    kind,
    payee: payee.id,
    payeeGroup: payee.group,
    listed: false,
    mandateId: intent.mandateId ?? null,
    amountMicros,
    countedMicros: amountMicros,
    costMicros: 0,
    status: "pending_network",
    code: null,
    phase: "quote",
    plannedTier: 0,
    decidedTier: null,
    decidedAt: null,
    policyVersion: 0,
    intent,
    details: { idempotencyKey: randomUUID(), checkTier: 0, steps: [] },
    dueAt: null,
    fence: 0,
    waitsOn: null,
  };
}

function sameInvoice({ invoice: a }: Intent, { invoice: b }: Intent): boolean {
  return a?.currency === b?.currency && Number(a?.amount) === Number(b?.amount);
}

async function earlierPayment(
  { tx }: Work,
  { agentId, requestKey, invoiceKey, intent }: Payment,
): Promise<Payment | undefined> {
  const [byKey, byInvoice] = await allDone([
    requestKey === null ? undefined : findByRequestKey(tx.sql, agentId, requestKey),
    invoiceKey === null ? undefined : findByInvoice(tx.sql, invoiceKey),
  ]);
  if (byKey && purchaseFingerprint(byKey.intent) === purchaseFingerprint(intent)) return byKey;
  if (byKey) {
    const fix = "Use a new requestKey for a new purchase, or send the first one unchanged.";
    throw new TripwireError(
      "request_key_reused",
      `This requestKey belongs to ${byKey.id}, a different purchase. ${fix}`,
    );
  }
  if (!byInvoice || (byInvoice.agentId === agentId && sameInvoice(byInvoice.intent, intent))) return byInvoice;
  const how = byInvoice.agentId === agentId ? `as ${byInvoice.id}, with another amount` : "by someone else";
  throw new TripwireError(
    "wrong_state",
    `This supplier's invoice was already submitted ${how}. Do not pay it again; ask the owner.`,
  );
}

function judged(draft: Payment, input: LiveRuleInput, judgement: Judgement, latencyMs: number): Payment {
  const { rules, listed, lessons, now } = input;
  const { findings, reasons, checkTier, plannedTier } = judgement;
  const step = { ...codeStep("Code rules", findings, now), reasons, latencyMs };
  const fired = lessons.length > 0 ? lessons.map(({ id, lesson }) => `${id}: ${lesson}`) : undefined;
  const details = { ...draft.details, checkTier, steps: [step], lessons: fired };
  const intent = lessons.reduce((kept, { conceal }) => conceal?.(kept) ?? kept, draft.intent);
  return { ...draft, intent, createdAt: now, listed, plannedTier, policyVersion: rules.version, details };
}

async function admit(
  work: Work,
  candidate: Candidate,
  draft: Payment,
  early: Preparation | undefined,
): Promise<Payment> {
  const { tx } = work;
  const startedAt = performance.now();
  const input = await ruleInputFor(work, candidate);
  const judgement = judge(input);
  const { codes, outcome, plannedTier, findings } = judgement;
  let payment = judged(draft, input, judgement, Math.round((performance.now() - startedAt) * 100) / 100);
  await alertOnLimits(work, payment, findings);

  if (outcome === "block" && codes[0]) payment = blocked(payment, codes[0], tx.now);
  else payment = await joinSplit(work, payment, codes, input);
  // The rules were read in this very transaction, so a payment that they alone pass can start in it.
  if (payment.phase === "start" && early?.state === "ready") payment = sending(payment, early, tx.now);

  const circumstances = input.facts.circumstances.map(({ code }) => code);
  const data = { outcome, codes, plannedTier, ...(circumstances.length > 0 && { circumstances }) };
  return savePayment(work, undefined, payment, { verb: "submitted", actor: `agent:${payment.agentId}`, data });
}

/** Stores an intent with its tier-0 step and its reserve, in one transaction, and sets it on its way. */
export async function submitIntent(
  engine: PaymentEngine,
  request: IntentRequest,
  agentId: string,
): Promise<Submission> {
  const candidate = candidateOf(intentOf(engine, request, agentId));
  const draft = newPayment(candidate, engine.clock.now());
  const rail = railFor(engine, candidate.kind);
  const early = rail && !rail.quote ? await prepare(engine, draft) : undefined;

  const submission = await engine.db.write(async (tx): Promise<Submission> => {
    const work = { engine, tx };
    // The head is wanted later. Asking now saves a remote database a round trip.
    const [earlier] = await allDone([earlierPayment(work, draft), engine.ledger.head(tx)]);
    if (earlier) return { payment: earlier, duplicate: true };
    const limit = engine.rateLimitPerMin;
    if (limit > 0) await spendAttempt(tx, { key: `intents ${agentId}`, limit, windowMs: MINUTE });
    return { payment: await admit(work, candidate, draft, early), duplicate: false };
  });
  if (!submission.duplicate) engine.drive(submission.payment);
  return submission;
}

class DryRunOver extends Error {
  constructor(readonly judgement: Judgement) {
    super("rolled back on purpose");
  }
}

/** What tier 0 would make of an intent now. It runs the real transaction and rolls it back, so nothing is stored. */
export async function testIntent(engine: PaymentEngine, request: IntentRequest, agentId: string): Promise<Judgement> {
  const candidate = candidateOf(intentOf({ ...engine, live: false }, request, agentId));
  return engine.db
    .write(async (tx) => {
      throw new DryRunOver(judge(await ruleInputFor({ engine, tx }, candidate)));
    })
    .catch((error: unknown) => {
      if (error instanceof DryRunOver) return error.judgement;
      throw error;
    });
}
