import { MINUTE } from "@/lib/core/time";
import { formatMoney, type Money } from "@/lib/core/money/currency";
import type { Conversion } from "@/lib/payouts/bank";
import { factsIn, readCaseFile, withCaseFile } from "@/lib/payouts/incidents/case-file";
import type { Payouts, Reaction } from "@/lib/payouts/context";
import type { CaseFile, FundingConversion } from "@/lib/payouts/incidents/facts";
import { readMarket } from "@/lib/payouts/decide/market";
import { react } from "@/lib/payouts/incidents/reactions";
import { changeConversion } from "@/lib/payouts/incidents/records";
import type { SyncOutcome } from "./order";
import { revokeAndEscalate } from "@/lib/payouts/reconcile/certificate";

/** After its quote has died, a request cannot be booked. This allows for one booked at the last moment. */
const EXPIRY_GRACE_MS = 2 * MINUTE;

export const NOTHING_CONVERTED = "Nothing was converted";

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

function findIn(file: CaseFile, { id }: FundingConversion): FundingConversion | undefined {
  return file.conversions.find((conversion) => conversion.id === id);
}

export async function applyConversion(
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
    const conversion = findIn(facts, known);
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
      await revokeAndEscalate(tx, payouts, facts.incident, reason);
    }
    // One that settles in the call that booked it is Tripwire's own doing, not news.
    if (conversion.state !== "intent") await react(tx, payouts, facts, event);
    return mismatch ? "mismatch" : "applied";
  });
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
    await withCaseFile(payouts, conversion.incidentId, async (tx, file) => {
      if (findIn(file, conversion)?.state !== "intent") return;
      const endedBecause = "its quote expired";
      const event = { type: "conversion.abandoned", text: `${NOTHING_CONVERTED}: ${endedBecause}.` };
      await changeConversion(tx, payouts, conversion.id, { state: "abandoned", endedBecause }, event);
    });
  }
  return "not_found";
}

export function isUnfinishedConversion({ state, openSends, bankStatus }: FundingConversion): boolean {
  return !isFinal(bankStatus) && (state !== "abandoned" || openSends > 0);
}
