import { randomUUID } from "node:crypto";
import { TripwireError } from "@/lib/core/errors";
import { MINUTE } from "@/lib/core/time";
import { faultsIn } from "@/lib/core/validation";
import { PAYMENT_STATES } from "@/lib/db/schema/payments";
import { allDone, type Sql } from "@/lib/db/sql";
import type { RateLimit } from "@/lib/identity/rate-limit";
import { foldAgentId, sameAgent } from "@/lib/ladder/agent-id";
import { candidateOf, invoiceKeyOf, purchaseFingerprint } from "@/lib/ladder/candidate";
import type { Intent, IntentFields } from "@/lib/ladder/intent";
import { judge, type Judgement } from "@/lib/ladder/judge";
import { alertOnLimits } from "@/lib/payments/alerts";
import { type PaymentEngine, withoutSecrets, type Work } from "@/lib/payments/engine";
import { type LiveRuleInput, ruleInputFor } from "@/lib/payments/limits/facts";
import { holdsKey } from "@/lib/payments/request-body";
import { codeStep, type Payment, withDetails } from "@/lib/payments/state/payment";
import { findByInvoice, findByRequestKey } from "@/lib/payments/state/rows";
import { parsePayee } from "@/lib/screening/payee";
import { newId } from "@/lib/system/ids";
import { kindOfPurchase } from "./mandate-check";

const invalid = faultsIn("The intent");

/** Makes the payee canonical, and holds the intent to what this server needs. */
function intentOf(engine: PaymentEngine, request: IntentFields, agentId: string): Intent {
  const parsed = parsePayee(request.payee, engine.privateHosts);
  if ("problem" in parsed) throw invalid("payee", parsed.problem);
  if (engine.live && engine.ports.rail && !request.url && !request.invoice) {
    throw invalid("url", "is required in live mode. Give the merchant's https endpoint.");
  }
  // Hiding a secret in these would change the purchase, and sending it would hand it to the merchant.
  const leaky = (["url", "headers", "body"] as const).find(
    (field) => request[field] && holdsKey(engine, JSON.stringify(request[field])),
  );
  if (leaky) throw invalid(leaky, "holds one of Tripwire's own keys, which must not reach a merchant. Leave it out.");
  return { ...withoutSecrets(engine, request), agentId, payee: parsed.payee.id, method: request.method ?? "GET" };
}

export function newPayment(engine: PaymentEngine, request: IntentFields, agentId: string): Payment<"quoting"> {
  const candidate = candidateOf(intentOf(engine, request, agentId));
  const now = engine.clock.now();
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
    state: "quoting",
    ...PAYMENT_STATES.quoting,
    code: null,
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

export function sameInvoice({ invoice: a }: Pick<Intent, "invoice">, { invoice: b }: Pick<Intent, "invoice">): boolean {
  return a?.currency === b?.currency && Number(a?.amount) === Number(b?.amount);
}

const numbersIn = (reference = ""): string =>
  reference
    .normalize("NFKC")
    .match(/\p{N}+/gu)
    ?.join("-") ?? "";

/**
 * The key that an invoice goes under, and the payment that already holds it. INV-1-23 and INV-12-3 have one plain key.
 * If their amounts differ too, the later gets a key of its own, and payouts sends it to the owner as a similar invoice.
 */
export async function placeOfInvoice(
  db: Sql,
  plainKey: string,
  intent: Pick<Intent, "invoice">,
): Promise<{ invoiceKey: string; holder?: Payment }> {
  const numbers = numbersIn(intent.invoice?.reference);
  const ownKey = `${plainKey} ${numbers}`;
  const [own, plain] = await allDone([findByInvoice(db, ownKey), findByInvoice(db, plainKey)]);
  const isLookalike =
    plain && numbersIn(plain.intent.invoice?.reference) !== numbers && !sameInvoice(plain.intent, intent);
  return own || isLookalike ? { invoiceKey: ownKey, holder: own } : { invoiceKey: plainKey, holder: plain };
}

export async function withInvoiceKey({ tx }: Work, draft: Payment): Promise<Payment> {
  if (draft.invoiceKey === null) return draft;
  return { ...draft, invoiceKey: (await placeOfInvoice(tx.sql, draft.invoiceKey, draft.intent)).invoiceKey };
}

/** The payment that this one repeats, by its request key or its invoice. */
export async function earlierPayment(
  { tx }: Work,
  { agentId, requestKey, invoiceKey, intent }: Payment,
): Promise<Payment | undefined> {
  const [byKey, byInvoice] = await allDone([
    requestKey === null ? undefined : findByRequestKey(tx.sql, agentId, requestKey),
    invoiceKey === null ? undefined : findByInvoice(tx.sql, invoiceKey),
  ]);
  // Release 0.1.0 stored no digest of a body, so its payments are compared by the body itself.
  const asked = byKey?.intent.content ? intent : { ...intent, content: undefined };
  if (byKey && purchaseFingerprint(byKey.intent) === purchaseFingerprint(asked)) return byKey;
  if (byKey) {
    const fix = "Use a new requestKey for a new purchase, or send the first one unchanged.";
    throw new TripwireError(
      "request_key_reused",
      `This requestKey belongs to ${byKey.id}, a different purchase. ${fix}`,
    );
  }
  if (!byInvoice || (sameAgent(byInvoice.agentId, agentId) && sameInvoice(byInvoice.intent, intent))) return byInvoice;
  const how = sameAgent(byInvoice.agentId, agentId) ? `as ${byInvoice.id}, with another amount` : "by someone else";
  throw new TripwireError(
    "wrong_state",
    `This supplier's invoice was already submitted ${how}. Do not pay it again; ask the owner.`,
  );
}

/** Tier 0. The write lock keeps its facts true until the payment's reserve is committed. */
export async function applyRules(
  work: Work,
  draft: Payment,
  awaitsQuote: boolean,
): Promise<{ payment: Payment; input: LiveRuleInput; judgement: Judgement }> {
  const startedAt = performance.now();
  const input = await ruleInputFor(work, candidateOf(draft.intent));
  const judgement = judge({ ...input, facts: { ...input.facts, awaitsQuote } });
  const latencyMs = Math.round((performance.now() - startedAt) * 100) / 100;

  const { rules, listed, lessons, now } = input;
  const { outcome, findings, reasons, checkTier, plannedTier, waiver } = judgement;
  const step = { ...codeStep("Code rules", findings, now), outcome, reasons, latencyMs };
  const fired = lessons.length > 0 ? lessons.map(({ id, lesson }) => `${id}: ${lesson}`) : undefined;
  const intent = lessons.reduce((kept, { conceal }) => conceal?.(kept) ?? kept, draft.intent);
  const verdict = judgement.mayReuseVerdict ? { kind: kindOfPurchase(draft) } : undefined;
  const judged = withDetails(draft, { checkTier, steps: [step], lessons: fired, waiver, verdict });
  const payment = { ...judged, intent, createdAt: now, listed, plannedTier, policyVersion: rules.version };
  await alertOnLimits(work, payment, findings);
  return { payment, input, judgement };
}

class DryRunOver extends Error {
  constructor(readonly judgement: Judgement) {
    super("rolled back on purpose");
  }
}

/** What tier 0 would make of an intent now. It runs the real transaction and rolls it back, so nothing is stored. */
export async function testIntent(engine: PaymentEngine, request: IntentFields, agentId: string): Promise<Judgement> {
  const { bodyBase64, ...fields } = request;
  const candidate = candidateOf(intentOf({ ...engine, live: false }, fields, agentId));
  return engine.db
    .write(async (tx) => {
      throw new DryRunOver(judge(await ruleInputFor({ engine, tx }, candidate)));
    })
    .catch((error: unknown) => {
      if (error instanceof DryRunOver) return error.judgement;
      throw error;
    });
}

/** Counts an agent's intents and its gateway calls together, paid or free. */
export function requestsOf({ rateLimitPerMin }: PaymentEngine, agentId: string): RateLimit {
  return { key: `intents ${foldAgentId(agentId)}`, limit: rateLimitPerMin, windowMs: MINUTE };
}
