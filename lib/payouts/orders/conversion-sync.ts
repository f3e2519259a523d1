import { MINUTE } from "@/lib/core/time";
import type { Tx } from "@/lib/db/sql";
import { formatMoney, type Money } from "@/lib/core/money/currency";
import type { Conversion, Sent } from "@/lib/payouts/bank";
import { caseFileIn, factsIn, readCaseFile } from "@/lib/payouts/incidents/case-file";
import { revokeCertificate } from "@/lib/payouts/reconcile/certificate";
import type { Payouts, Reaction } from "@/lib/payouts/context";
import type { CaseFile, FundingConversion } from "@/lib/payouts/incidents/facts";
import { readMarket } from "@/lib/payouts/decide/market";
import { react } from "@/lib/payouts/incidents/reactions";
import { changeConversion, handToOwner } from "@/lib/payouts/incidents/records";
import { sendRound } from "./sending";
import type { SyncOutcome } from "./transfer-sync";

/** After its quote has died, a request cannot be booked. This allows for one booked at the last moment. */
const EXPIRY_GRACE_MS = 2 * MINUTE;

const STATES: Record<string, FundingConversion["state"]> = { SETTLED: "settled", CANCELLED: "cancelled" };

const isFinal = (status: string | null): boolean => status !== null && status in STATES;

export function legsOf(conversion: FundingConversion): { buy: Money; sell: Money } {
  return {
    buy: { minor: conversion.buyMinor, currency: conversion.buyCurrency },
    sell: { minor: conversion.sellMinor, currency: conversion.sellCurrency },
  };
}

export function describeLegs({ buy, sell }: { buy: Money; sell: Money }): string {
  return `${formatMoney(buy)} for ${formatMoney(sell)}`;
}

const finder = (id: string) => (file: CaseFile) => file.conversions.find((conversion) => conversion.id === id);

async function applyConversion(
  payouts: Payouts,
  known: FundingConversion,
  booked: Conversion,
  event?: Reaction["event"],
): Promise<SyncOutcome> {
  const { id, incidentId } = known;
  if (booked.status === known.bankStatus) return "no_change";
  const market = await readMarket(payouts, await readCaseFile(payouts, incidentId));
  return payouts.db.write(async (tx) => {
    const facts = await factsIn(tx, payouts, incidentId, market);
    const conversion = finder(id)(facts);
    if (!conversion) return "not_found";
    if (booked.status === conversion.bankStatus) return "no_change";
    if (isFinal(conversion.bankStatus)) return "out_of_order";

    // One on other terms is never adopted. It is still followed to its end, or it would hold the incident for ever.
    const mismatch = describeLegs(booked) !== describeLegs(legsOf(conversion));
    const givenUp = mismatch || conversion.state === "abandoned";
    const state = givenUp ? "abandoned" : (STATES[booked.status] ?? "booked");
    const endedBecause = mismatch ? `the bank booked ${describeLegs(booked)} instead` : conversion.endedBecause;
    const text = `The bank shows the conversion of ${describeLegs(booked)} as ${booked.status}.`;
    const wallet = market && { minor: market.balances[booked.buy.currency] ?? 0, currency: booked.buy.currency };
    const incidentEvent = { type: "conversion.updated", text, data: { conversionId: booked.id, wallet } };
    const changes = { state, endedBecause, bankId: booked.id, bankStatus: booked.status } as const;
    await changeConversion(tx, payouts, id, changes, incidentEvent);
    if (givenUp) {
      const reason = mismatch
        ? "what the bank holds under this request id is not the conversion that was asked for."
        : "a conversion turned up after it had been given up.";
      await revokeCertificate(tx, payouts, incidentId, reason);
      await handToOwner(tx, payouts, facts.incident, reason);
    }
    // One that settles in the call that booked it is Tripwire's own doing, not news.
    if (conversion.state !== "intent") await react(tx, payouts, facts, event);
    return mismatch ? "mismatch" : "applied";
  });
}

async function abandon(tx: Tx, payouts: Payouts, id: string, openSends: number, because: string): Promise<void> {
  const incidentEvent = { type: "conversion.abandoned", text: `Nothing was converted: ${because}.` };
  await changeConversion(tx, payouts, id, { state: "abandoned", openSends, endedBecause: because }, incidentEvent);
}

/** Reads the conversion by its request id, and frees one that can no longer be booked. Sends nothing. */
export async function lookUpConversion(
  payouts: Payouts,
  conversion: FundingConversion,
  event?: Reaction["event"],
): Promise<SyncOutcome> {
  const askedAt = payouts.clock.now();
  const booked = await payouts.bank.findConversion(conversion.requestId, conversion.createdAt);
  if (booked) return applyConversion(payouts, conversion, booked, event);
  if (conversion.state === "intent" && askedAt > conversion.quoteExpiresAt + EXPIRY_GRACE_MS) {
    await payouts.db.write(async (tx) => {
      const current = finder(conversion.id)(await caseFileIn(tx, payouts, conversion.incidentId));
      if (current?.state === "intent") await abandon(tx, payouts, current.id, current.openSends, "its quote expired");
    });
  }
  return "not_found";
}

async function recordNotBooked(
  tx: Tx,
  payouts: Payouts,
  { id, incidentId }: FundingConversion,
  sent: Extract<Sent<Conversion>, { state: "refused" | "not_sent" }>,
): Promise<void> {
  const current = finder(id)(await caseFileIn(tx, payouts, incidentId));
  if (current?.state !== "intent") return;
  const openSends = current.openSends - 1;
  const because = sent.state === "refused" ? `the bank refused it (${sent.code})` : sent.reason;
  if (sent.state === "refused" && openSends === 0) return abandon(tx, payouts, id, 0, because);
  await changeConversion(
    tx,
    payouts,
    id,
    { openSends },
    { type: "conversion.unconfirmed", text: `Not booked: ${because}` },
  );
}

/** Sends a committed conversion under its one request id. Safe to repeat, from any process. */
export async function sendConversion(payouts: Payouts, conversion: FundingConversion): Promise<void> {
  const { id, incidentId, requestId, quoteId, sellCurrency } = conversion;
  if (payouts.clock.now() > conversion.quoteExpiresAt) return;
  const round = sendRound(payouts, incidentId, finder(id), (tx, record) =>
    changeConversion(tx, payouts, id, record, { type: "conversion.sending", text: `Sending request ${requestId}.` }),
  );
  const order = { requestId, quoteId, sellCurrency, buy: legsOf(conversion).buy };
  const sent = await payouts.bank.createConversion(order, round.gate);
  if (sent.state === "created") await applyConversion(payouts, conversion, sent.created);
  else if (sent.state === "unknown") await lookUpConversion(payouts, conversion);
  else if (round.opened) await payouts.db.write((tx) => recordNotBooked(tx, payouts, conversion, sent));
}

export function isUnfinishedConversion({ state, openSends, bankStatus }: FundingConversion): boolean {
  return !isFinal(bankStatus) && (state !== "abandoned" || openSends > 0);
}
