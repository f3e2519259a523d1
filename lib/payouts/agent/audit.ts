import { readCaseFile } from "@/lib/payouts/incidents/case-file";
import type { Payouts } from "@/lib/payouts/context";

export interface BookLine {
  reference: string;
  livePayouts: number;
}

/** Asks the bank, and not the ledger, how many transfers that are not cancelled each invoice has. */
export async function auditBooks(payouts: Payouts, incidentIds: string[], since: number): Promise<BookLine[]> {
  const lines: BookLine[] = [];
  for (const id of incidentIds) {
    const { reference, beneficiaryId } = (await readCaseFile(payouts, id)).incident;
    const transfers = await payouts.bank.transfersTo(beneficiaryId, since);
    const live = transfers.filter((transfer) => transfer.reference === reference && transfer.status !== "CANCELLED");
    lines.push({ reference, livePayouts: live.length });
  }
  return lines;
}
