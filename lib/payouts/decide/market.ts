import { eq, gt, inArray, max, type SQL } from "drizzle-orm";
import { messageOf } from "@/lib/core/errors";
import { attempts, conversions } from "@/lib/db/schema/payouts";
import type { Sql } from "@/lib/db/sql";
import type { Currency, Money } from "@/lib/core/money/currency";
import type { Balances } from "@/lib/payouts/bank";
import type { Payouts } from "@/lib/payouts/context";
import { amountOf, type CaseFile, lastFailedAttempt, openAttempt } from "@/lib/payouts/incidents/facts";
import { type Market, shortfallMinor } from "./funding-plan";
import { isRefund } from "@/lib/payouts/reconcile/wallet-lines";

/** The wallets, less what Tripwire had promised from them, and the newest rows that this takes into account. */
export interface MarketReading extends Market {
  seen: { attempt: number; conversion: number };
}

async function outflows(sql: Sql, whichAttempts: SQL, whichConversions: SQL): Promise<Money[]> {
  const transfers = await sql.select().from(attempts).where(whichAttempts);
  const sales = await sql.select().from(conversions).where(whichConversions);
  return [
    ...transfers.map(({ amountMinor, feeMinor, currency }) => ({ minor: amountMinor + feeMinor, currency })),
    ...sales.map(({ sellMinor, sellCurrency }) => ({ minor: sellMinor, currency: sellCurrency })),
  ];
}

function less(balances: Balances, promised: Money[]): Balances {
  const left = { ...balances };
  for (const { minor, currency } of promised) left[currency] = (left[currency] ?? 0) - minor;
  return left;
}

async function read({ db, bank }: Payouts, file: CaseFile): Promise<MarketReading> {
  const [attempt] = await db.read.select({ seq: max(attempts.seq) }).from(attempts);
  const [conversion] = await db.read.select({ seq: max(conversions.seq) }).from(conversions);
  const seen = { attempt: attempt?.seq ?? 0, conversion: conversion?.seq ?? 0 };
  // Read before the wallets: money that lands in between is then counted twice, never missed.
  const isUnsettled = inArray(conversions.state, ["intent", "booked"]);
  const promised = await outflows(db.read, eq(attempts.state, "intent"), isUnsettled);
  const failed = lastFailedAttempt(file);
  const lines = failed?.transferId ? await bank.walletLines(failed.transferId) : [];
  const balances = less(await bank.balances(), promised);

  const amount = amountOf(file.incident);
  if (shortfallMinor(amount, failed?.feeMinor ?? 0, balances, file.policy) <= 0) return { balances, rates: {}, seen };
  const others = [...new Set<Currency>(["USD", ...file.policy.fundingSources])].filter(
    (other) => other !== amount.currency,
  );
  const rates = await Promise.all(
    others.map(async (other) => [other, await bank.rate(amount.currency, other).catch(() => undefined)]),
  );
  const refundPending = lines.length > 0 && !lines.some(isRefund);
  return { balances, rates: Object.fromEntries(rates), refundPending, seen };
}

/** Nothing when no decision needs the wallets, or when they cannot be read: either way nothing may be spent. */
export async function readMarket(payouts: Payouts, file: CaseFile): Promise<MarketReading | undefined> {
  if (openAttempt(file) || file.incident.state === "withdrawn") return undefined;
  return read(payouts, file).catch((error: unknown) => {
    payouts.log.warn({ incident: file.incident.id, error: messageOf(error) }, "wallets could not be read");
    return undefined;
  });
}

/** Takes off what other incidents have committed since the reading, so that two cannot share one margin above a floor. */
export async function broughtUpToDate(sql: Sql, reading: MarketReading): Promise<Market> {
  const { seen, ...market } = reading;
  const promised = await outflows(sql, gt(attempts.seq, seen.attempt), gt(conversions.seq, seen.conversion));
  return { ...market, balances: less(market.balances, promised) };
}
