import { formatMoney, type Money } from "@/lib/core/money/currency";
import type { Transfer, WalletLine } from "@/lib/payouts/bank";
import { present } from "@/lib/payouts/decide/blockers";
import type { FundingConversion } from "@/lib/payouts/incidents/facts";

/* Ties the bank's wallet lines to what Tripwire expects. Each function lists what does not tie. */

export function isRefund({ type }: WalletLine): boolean {
  return type === "PAYOUT_REVERSAL" || type === "PAYOUT_FAILURE";
}

export function netMinorOf(lines: WalletLine[]): number {
  return lines.reduce((sum, { net }) => sum + net.minor, 0);
}

/** A line that the bank has itself cancelled moved nothing. */
export function effectiveLines(lines: WalletLine[]): WalletLine[] {
  return lines.filter(({ status }) => status !== "CANCELLED");
}

function strangers(name: string, lines: WalletLine[], belongs: (line: WalletLine) => boolean): string[] {
  return lines.flatMap((line) =>
    present(
      !belongs(line) && `${name} has a wallet line that does not belong: ${line.type} of ${formatMoney(line.net)}.`,
      line.status !== "SETTLED" && `${name} has a ${line.type} line that is still ${line.status}.`,
    ),
  );
}

export function transferFaults(transfer: Transfer, owed: Money, lines: WalletLine[]): string[] {
  const name = `Transfer ${transfer.shortReference}`;
  const { currency } = owed;
  const cancelled = transfer.status === "CANCELLED";
  // Cancelled before it was ever funded: nothing left the wallet, and nothing came back.
  if (cancelled && lines.length === 0 && transfer.failureCode === undefined) return [];

  const payouts = lines.filter(({ type }) => type === "PAYOUT").length;
  const refunds = lines.filter(isRefund).length;
  const belongs = (line: WalletLine): boolean =>
    line.net.currency === currency && (line.type === "PAYOUT" || line.type === "FEE" || (cancelled && isRefund(line)));
  const net = netMinorOf(lines);
  const expected = -transfer.fee.minor - (cancelled ? 0 : owed.minor);
  const feeWasReturned = cancelled && net === 0;
  const amounts = `${formatMoney({ minor: net, currency })}, not ${formatMoney({ minor: expected, currency })}`;
  return present(
    ...strangers(name, lines, belongs),
    payouts !== 1 && `${name} has ${payouts} payout lines where there should be one.`,
    cancelled && refunds === 0 && `${name} was cancelled, and its refund has not reached the wallet.`,
    transfer.fee.minor > 0 && transfer.fee.currency !== currency && `${name} was charged in ${transfer.fee.currency}.`,
    net !== expected && !feeWasReturned && `${name} moved the wallet by ${amounts}.`,
    !cancelled &&
      transfer.received.minor !== owed.minor &&
      `The supplier received ${formatMoney(transfer.received)} of ${formatMoney(owed)}.`,
  );
}

export function conversionFaults(conversion: FundingConversion, lines: WalletLine[]): string[] {
  const name = `The conversion into ${conversion.buyCurrency}`;
  if (conversion.bankStatus === "CANCELLED") {
    const moved = lines.some(({ net }) => netMinorOf(lines.filter((line) => line.net.currency === net.currency)) !== 0);
    return present(moved && `${name} was cancelled, yet it moved a wallet.`);
  }
  const legs: Record<string, Money> = {
    CONVERSION_BUY: { minor: conversion.buyMinor, currency: conversion.buyCurrency },
    CONVERSION_SELL: { minor: -conversion.sellMinor, currency: conversion.sellCurrency },
  };
  const untied = Object.entries(legs).flatMap(([type, planned]) => {
    const booked = lines.filter((line) => line.type === type).map(({ net }) => formatMoney(net));
    if (booked.length === 1 && booked[0] === formatMoney(planned)) return [];
    return `${name} should have one ${type} line of ${formatMoney(planned)}, and has ${booked.join(" and ") || "none"}.`;
  });
  return [...strangers(name, lines, ({ type }) => type in legs), ...untied];
}
