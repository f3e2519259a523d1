import type { Money } from "@/lib/money/currency";
import { requireFresh } from "./approvals";
import type { Bank, Transfer, WalletLine } from "./bank";
import { closeBlockers, present } from "./blockers";
import { withFacts } from "./case-file";
import { issueCertificate, type Reconciliation } from "./certificate";
import type { Payouts } from "./context";
import { legsOf } from "./conversion-sync";
import { amountOf, type CaseFile, fingerprintFacts, type FundingConversion } from "./facts";
import { ledgerFaults } from "./ledger-check";
import { conversionFaults, effectiveLines, isRefund, netMinorOf, transferFaults } from "./reconcile";
import { changeIncident } from "./records";
import { refusal, refuseIfAny } from "./refusals";
import { refreshIncident } from "./refresh";
import { findStrays } from "./strays";

interface Books {
  transfers: { transfer: Transfer; lines: WalletLine[] }[];
  conversions: { conversion: FundingConversion; id: string; lines: WalletLine[] }[];
  strays: string[];
}

async function readBooks(bank: Bank, file: CaseFile): Promise<Books> {
  const books: Books = { transfers: [], conversions: [], strays: await findStrays(bank, file) };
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

function faultsIn({ transfers, conversions, strays }: Books, owed: Money): string[] {
  return present(
    ...transfers.flatMap(({ transfer, lines }) => transferFaults(transfer, owed, lines)),
    ...conversions.flatMap(({ conversion, lines }) => conversionFaults(conversion, lines)),
    ...strays,
  );
}

function totalsOf(books: Books, owed: Money): Reconciliation {
  const money = (minor: number): Money => ({ minor, currency: owed.currency });
  const allLines = books.transfers.flatMap(({ lines }) => lines);
  const receivedMinor =
    books.transfers.find(({ transfer }) => transfer.status === "PAID")?.transfer.received.minor ?? 0;
  return {
    owed,
    received: money(receivedMinor),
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

/** PAID is a claim. This reads the bank again, waits out the hold, and signs only when every wallet line ties. */
export async function certify(payouts: Payouts, incidentId: string, by: string): Promise<void> {
  const file = await refreshIncident(payouts, incidentId);
  refuseIfAny(closeBlockers({ ...file, paidHoldMs: payouts.paidHoldMs, now: payouts.clock.now() }), "not_closable");
  const owed = amountOf(file.incident);
  const books = await readBooks(payouts.bank, file);
  refuseIfAny(faultsIn(books, owed), "not_closable");

  await withFacts(payouts, incidentId, async (tx, facts) => {
    requireFresh(fingerprintFacts(file, "close"), fingerprintFacts(facts, "close"));
    refuseIfAny(await ledgerFaults(tx, payouts, facts), "ledger_broken");
    await issueCertificate(tx, payouts, facts.incident, totalsOf(books, owed), by);
    await changeIncident(
      tx,
      payouts,
      incidentId,
      { state: "closed" },
      { type: "incident.closed", actor: by, text: "Closed." },
    );
  });
}
