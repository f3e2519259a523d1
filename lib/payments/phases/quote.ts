import { and, eq, gte, inArray, isNotNull, sql } from "drizzle-orm";
import { messageOf } from "@/lib/core/errors";
import { toUsd } from "@/lib/core/money/usd";
import { DAY } from "@/lib/core/time";
import { payments } from "@/lib/db/schema/payments";
import type { Code, Finding } from "@/lib/ladder/codes";
import { isListed, type RuleInput } from "@/lib/ladder/facts";
import { duplicateCharge } from "@/lib/ladder/flags";
import { injectedText } from "@/lib/ladder/injected-text";
import { blocksAmong } from "@/lib/ladder/judge";
import { priceAboveAmount, walletFindings } from "@/lib/ladder/quote-rules";
import { type PaymentEngine, railFor, withoutSecrets, type Work } from "@/lib/payments/engine";
import { planOf } from "@/lib/payments/limits/facts";
import type { Listing } from "@/lib/payments/ports";
import type { Order, Quote, Rail } from "@/lib/payments/rail";
import type { Step } from "@/lib/payments/receipts/schema";
import {
  codesOf,
  codeStep,
  contentOf,
  orderOf,
  type Payment,
  type PaymentDetails,
  withDetails,
} from "@/lib/payments/state/payment";
import { findSameCharge } from "@/lib/payments/state/rows";
import { canonicalWallet, payeeOf } from "@/lib/screening/payee";
import { type Collected, collectWhole, keepResponse } from "./collect";

const CUSTOMER_FOR_MS = 90 * DAY;

export interface Answers {
  quote?: Quote;
  listing?: Listing;
  collected?: Collected;
  /** What the split rule makes of the price, where it had to wait for one. */
  split?: Finding[];
  latencyMs: number;
}

export function needsListing({ ports }: PaymentEngine, payment: Payment): boolean {
  const wasAsked = payment.details.steps.some(({ detail }) => detail?.kiteDirectory !== undefined);
  const unfamiliar = codesOf(payment).some((code) => code === "new_payee" || code === "lookalike_payee");
  return ports.directory !== undefined && payment.kind === "purchase" && unfamiliar && !wasAsked;
}

/**
 * A sign-in opens whatever the wallet has at a site, so an agent gets one only where the owner lists the payee, or
 * where it has bought something itself.
 */
export async function maySignIn({ db, rules, clock }: PaymentEngine, agentId: string, host: string): Promise<boolean> {
  const payee = payeeOf(host);
  if ((await rules.read(db.read)).known.entryFor(payee)) return true;
  const bought = and(
    eq(payments.payeeGroup, payee.group),
    gte(payments.createdAt, clock.now() - CUSTOMER_FOR_MS),
    inArray(sql`+${payments.status}`, ["approved", "payment_unknown"]),
    eq(sql`+${payments.agentId} collate nocase`, agentId),
    isNotNull(payments.lastSentAt),
  );
  return (await db.read.select({ id: payments.id }).from(payments).where(bought).limit(1)).length > 0;
}

/** The rail's reading of what an order costs. It never throws. */
export async function askPrice(rail: Rail | undefined, order: Order): Promise<Quote | undefined> {
  try {
    const quote = await rail?.quote?.(order);
    if (quote?.state === "priced") return { ...quote, payTo: quote.payTo.map(canonicalWallet) };
    return quote?.state === "unreadable" ? { ...quote, payTo: quote.payTo?.map(canonicalWallet) } : quote;
  } catch (error) {
    return { state: "unreadable", reason: messageOf(error) };
  }
}

async function askDirectory(engine: PaymentEngine, payment: Payment): Promise<Listing | undefined> {
  if (!needsListing(engine, payment)) return undefined;
  try {
    return await engine.ports.directory?.find(payment.payee, payment.intent.payeeName);
  } catch (error) {
    return { state: "unavailable", reason: messageOf(error) };
  }
}

function listingFindings({ ports }: PaymentEngine, { payee }: Payment, listing: Listing | undefined): Finding[] {
  if (!listing || listing.state === "listed") return [];
  const directory = `${ports.directory?.name}${ports.directory?.mode === "mock" ? " (mock)" : ""}`;
  const reason =
    listing.state === "unavailable"
      ? `${directory} could not be asked about ${payee}: ${listing.reason}`
      : `${directory} does not list ${payee}.`;
  return [{ code: "not_in_directory", reason }];
}

async function quoteFindings(
  { tx }: Work,
  payment: Payment,
  input: RuleInput,
  quote: Quote | undefined,
): Promise<Finding[]> {
  if (!quote) return [];
  if (quote.state === "refused") return [quote.finding];
  if (quote.state === "free" || (quote.state === "priced" && quote.priceMicros === 0)) {
    return [{ code: "nothing_to_pay", reason: "The merchant asked for no payment, so nothing was paid." }];
  }
  const shared = [...walletFindings(input, quote.payTo ?? []), ...injectedText({ merchantText: quote.merchantText })];
  if (quote.state === "unreadable") {
    return [...shared, { code: "price_unreadable", reason: `The price could not be read: ${quote.reason}` }];
  }
  const { createdAt, id } = payment;
  const charge = { micros: quote.priceMicros, since: createdAt - input.rules.windowMs, except: id };
  const alreadyJudged = quote.priceMicros === payment.amountMicros || codesOf(payment).includes("duplicate_charge");
  const earlier = alreadyJudged ? undefined : await findSameCharge(tx.sql, input.candidate, input.rules, charge);
  return [
    ...priceAboveAmount(input, quote.priceMicros),
    ...duplicateCharge(input, quote.priceMicros, earlier),
    ...shared,
    ...(quote.findings ?? []),
  ];
}

function shownAnswers({ ports }: PaymentEngine, { quote, listing }: Answers): Step["detail"] {
  const kiteDirectory = listing && { ...listing, mode: ports.directory?.mode };
  if (quote?.state !== "priced") {
    const merchantText = quote?.state === "unreadable" ? quote.merchantText : undefined;
    return { kiteDirectory, priceQuote: quote && { state: quote.state, merchantText } };
  }
  const { state, priceMicros, payTo, summary, merchantText } = quote;
  return { kiteDirectory, priceQuote: { ...summary, state, priceUsd: toUsd(priceMicros), payTo, merchantText } };
}

/** The price and the directory are part of tier 0, so what they add joins its step. */
function joined(first: Step, added: Step): Step {
  const agreed = added.outcome === "pass";
  const codes = added.outcome === "block" ? [...added.codes, ...first.codes] : [...first.codes, ...added.codes];
  return {
    ...first,
    outcome: agreed ? first.outcome : added.outcome,
    codes: [...new Set(codes)],
    reasons: first.codes.length === 0 && !agreed ? added.reasons : [...first.reasons, ...added.reasons],
    reasonCodes: added.reasonCodes ? [...(first.reasonCodes ?? []), ...added.reasonCodes] : first.reasonCodes,
    latencyMs: first.latencyMs + added.latencyMs,
    detail: { ...added.detail, ...first.detail },
  };
}

/** The price and the directory's word, asked for side by side. */
export async function askMerchantAndDirectory(engine: PaymentEngine, payment: Payment): Promise<Answers> {
  const startedAt = engine.clock.now();
  const order: Order = {
    ...orderOf(payment, contentOf(engine.bodies, payment)),
    maySignIn: (host) => maySignIn(engine, payment.agentId, host),
  };
  const rail = needsQuote(engine, payment) ? railFor(engine, payment.kind) : undefined;
  const [quote, listing] = await Promise.all([askPrice(rail, order), askDirectory(engine, payment)]);
  const collected = await collectWhole(engine, payment, quote && "response" in quote ? quote.response : undefined);
  return { quote, listing, collected, latencyMs: engine.clock.now() - startedAt };
}

/** Adds what the answers say to tier 0, which can only raise the plan. `block` is set when they end the payment. */
export async function judgeAnswers(
  work: Work,
  payment: Payment,
  input: RuleInput,
  answers: Answers,
): Promise<{ payment: Payment; block?: Code }> {
  const { engine, tx } = work;
  const { quote, listing, collected, latencyMs } = answers;
  const found = [
    ...(await quoteFindings(work, payment, input, quote)),
    // The owner may have made the payee known while this payment waited.
    ...(isListed(input.candidate, input.rules, input.facts.approved) ? [] : listingFindings(engine, payment, listing)),
    ...(answers.split ?? []),
  ];
  const isFinal = quote?.state === "unreadable" && quote.isFinal;
  const blocks = [...blocksAmong(found), ...found.filter(({ code }) => isFinal && code === "price_unreadable")];
  const [block] = blocks;
  const added = codeStep("Price and directory", block ? blocks : found, tx.now);
  if (block) added.outcome = "block";
  const detail = { ...added.detail, ...shownAnswers(engine, answers) };
  const { steps } = payment.details;
  const step = joined(steps.at(-1) ?? added, withoutSecrets(engine, { ...added, latencyMs, detail }));
  const judged = withDetails(await keepResponse(work, payment, collected), { steps: [...steps.slice(0, -1), step] });
  if (block) return { payment: judged, block: block.code };

  const plan = planOf(payment, added.codes, input);
  const checkTier = plan.checkTier > payment.details.checkTier ? plan.checkTier : payment.details.checkTier;
  const saved = payableQuote(quote) ?? payment.details.quote;
  return {
    payment: {
      ...withDetails(judged, { quote: saved, checkTier }),
      plannedTier: plan.plannedTier > payment.plannedTier ? plan.plannedTier : payment.plannedTier,
      countedMicros: saved?.state === "priced" && saved.binding ? saved.priceMicros : payment.countedMicros,
    } as Payment,
  };
}

function payableQuote(quote: Quote | undefined): PaymentDetails["quote"] {
  if (quote?.state !== "unreadable") return quote?.state === "priced" ? quote : undefined;
  const { response, ...unreadable } = quote;
  return unreadable;
}

export function needsQuote(engine: PaymentEngine, payment: Payment): boolean {
  const rail = railFor(engine, payment.kind);
  if (!rail?.quote || payment.details.quote) return false;
  return rail.quotes?.(orderOf(payment, undefined)) ?? true;
}

/** A payment's input with its quoted price in place of its ceiling. */
export function atQuotedPrice(input: RuleInput, quote: Quote | undefined): RuleInput {
  if (quote?.state !== "priced") return input;
  return { ...input, candidate: { ...input.candidate, amountMicros: quote.priceMicros } };
}
