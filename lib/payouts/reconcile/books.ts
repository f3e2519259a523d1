import { HOUR } from "@/lib/core/time";
import type { Money } from "@/lib/core/money/currency";
import type { Transfer, WalletLine } from "@/lib/payouts/bank";
import { present } from "@/lib/payouts/decide/blockers";
import type { Reconciliation } from "./certificate";
import type { Payouts } from "@/lib/payouts/context";
import { legsOf } from "@/lib/payouts/orders/conversion-sync";
import { amountOf, type CaseFile, type FundingConversion, openAttempt } from "@/lib/payouts/incidents/facts";
import { conversionFaults, effectiveLines, isRefund, netMinorOf, transferFaults } from "./wallet-lines";
import { handToOwner } from "@/lib/payouts/incidents/records";
import { refusal } from "@/lib/payouts/decide/refusals";
import { findUnmatchedTransfers } from "./unmatched";
import { withCaseFile } from "@/lib/payouts/incidents/case-file";

interface Books {
  transfers: { transfer: Transfer; lines: WalletLine[] }[];
  conversions: { conversion: FundingConversion; id: string; lines: WalletLine[] }[];
  unmatched: string[];
}

async function readBooks(payouts: Payouts, file: CaseFile): Promise<Books> {
  const { bank } = payouts;
  const books: Books = { transfers: [], conversions: [], unmatched: await findUnmatchedTransfers(payouts, file) };
  for (const { transferId, bankStatus } of file.attempts) {
    if (!transferId) continue;
    const lines = effectiveLines(await bank.walletLines(transferId));
    const transfer = await bank.getTransfer(transferId);
    if (transfer?.status !== bankStatus)
      throw refusal("not_closable", ["The bank's record of a transfer has just changed."]);
    books.transfers.push({ transfer, lines });
  }
  for (const conversion of file.conversions) {
    const id = conversion.bankId;
    if (id) books.conversions.push({ conversion, id, lines: effectiveLines(await bank.walletLines(id)) });
  }
  return books;
}

function faultsIn({ transfers, conversions, unmatched }: Books, owed: Money): string[] {
  return present(
    ...transfers.flatMap(({ transfer, lines }) => transferFaults(transfer, owed, lines)),
    ...conversions.flatMap(({ conversion, lines }) => conversionFaults(conversion, lines)),
    ...unmatched,
  );
}

/** Whether what does not tie may be a line that the bank has yet to write or to settle. */
function mayYetTie({ transfers, conversions, unmatched }: Books, owed: Money): boolean {
  const isPending = ({ status }: WalletLine): boolean => status !== "SETTLED";
  const isUnwritten = (entry: Books["transfers"][number]): boolean => {
    const { transfer, lines } = entry;
    const hasFee = transfer.fee.minor === 0 || lines.some(({ type }) => type === "FEE");
    const hasRefund = transfer.status !== "CANCELLED" || lines.some(isRefund);
    const hasAll = hasFee && hasRefund && lines.some(({ type }) => type === "PAYOUT");
    return !hasAll && faultsIn({ transfers: [entry], conversions: [], unmatched: [] }, owed).length > 0;
  };
  return (
    unmatched.length === 0 &&
    ([...transfers, ...conversions].some(({ lines }) => lines.some(isPending)) ||
      transfers.some(isUnwritten) ||
      conversions.some(({ conversion, lines }) => conversion.bankStatus === "SETTLED" && lines.length < 2))
  );
}

function isWorthWaitingFor(payouts: Payouts, file: CaseFile, books: Books, owed: Money): boolean {
  const patientUntil = (openAttempt(file)?.statusSince ?? 0) + file.policy.settlementWindowHours * HOUR;
  return mayYetTie(books, owed) && payouts.clock.now() < patientUntil;
}

/** What does not tie. Refuses while the bank may yet put it right. */
export async function lastingFaults(payouts: Payouts, file: CaseFile): Promise<string[]> {
  const owed = amountOf(file.incident);
  const books = await readBooks(payouts, file);
  if (isWorthWaitingFor(payouts, file, books, owed))
    throw refusal("not_allowed", ["The bank is still writing its wallet lines. Wait out the settlement window."]);
  return faultsIn(books, owed);
}

function totalsOf(books: Books, owed: Money): Reconciliation {
  const money = (minor: number): Money => ({ minor, currency: owed.currency });
  const allLines = books.transfers.flatMap(({ lines }) => lines);
  const paid = books.transfers.find(({ transfer }) => transfer.status === "PAID")?.transfer;
  const receivedMinor = paid?.received.minor ?? 0;
  return {
    owed,
    received: money(receivedMinor),
    chargesShared: paid?.chargesShared,
    fees: money(0 - netMinorOf(allLines) - receivedMinor),
    refunds: money(netMinorOf(allLines.filter(isRefund))),
    netWalletMovement: money(netMinorOf(allLines)),
    transfers: books.transfers.map(({ transfer, lines }) => {
      const { id, shortReference, status, failureCode, fee } = transfer;
      return { id, shortReference, status, failureCode, fee, lines };
    }),
    conversions: books.conversions.map(({ id, conversion, lines }) => ({
      id,
      status: conversion.bankStatus ?? "",
      rate: conversion.rate,
      ...legsOf(conversion),
      lines,
    })),
  };
}

/** The totals for a certificate. Refuses unless every wallet line ties. */
export async function reconcile(payouts: Payouts, file: CaseFile): Promise<Reconciliation> {
  const owed = amountOf(file.incident);
  const books = await readBooks(payouts, file);
  const faults = faultsIn(books, owed);
  if (faults.length === 0) return totalsOf(books, owed);
  // The Commander cannot see the books, and would go on recommending a close that can never pass.
  if (!isWorthWaitingFor(payouts, file, books, owed)) {
    await withCaseFile(payouts, file.incident.id, async (tx, { incident }) => {
      if (incident.state === "open")
        await handToOwner(tx, payouts, incident, `the books do not tie. ${faults.join(" ")}`);
    });
  }
  throw refusal("not_closable", faults);
}
