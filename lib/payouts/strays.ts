import { DAY } from "@/lib/common/time";
import { referenceKeyOf } from "@/lib/ladder/candidate";
import type { Transfer } from "./bank";
import { caseFileIn, readCaseFile } from "./case-file";
import type { Payouts } from "./context";
import type { Attempt, CaseFile } from "./facts";
import { handToOwner } from "./records";

/** How far before an invoice arrived a payment of it made by hand is looked for. */
const LOOKBACK_MS = 45 * DAY;

function isMadeBy({ state, transferId, requestId }: Attempt, transfer: Transfer): boolean {
  return transferId === transfer.id || (state === "intent" && requestId === transfer.requestId);
}

/**
 * Describes each transfer under this invoice's reference that is not one of its attempts. The bank cannot filter by
 * reference, so the supplier's recent transfers are listed and matched here.
 */
export async function findStrays(payouts: Payouts, { incident, attempts, supplier }: CaseFile): Promise<string[]> {
  const beneficiaries = new Set([...attempts, supplier ?? incident].map(({ beneficiaryId }) => beneficiaryId));
  const listed = await Promise.all(
    [...beneficiaries].map((id) => payouts.bank.transfersTo(id, incident.createdAt - LOOKBACK_MS)),
  );
  // Read after the list, which may hold a transfer that another worker has made meanwhile.
  const ours = (await readCaseFile(payouts, incident.id)).attempts;
  return listed
    .flat()
    .filter(({ status, reference }) => status !== "CANCELLED" && referenceKeyOf(reference) === incident.referenceKey)
    .filter((transfer) => !ours.some((attempt) => isMadeBy(attempt, transfer)))
    .map(
      ({ shortReference }) =>
        `Transfer ${shortReference} has this invoice's reference, and Tripwire did not make it for this incident.`,
    )
    .sort();
}

/** Comes before any transfer or conversion: the invoice may have been paid by hand, or before a restore. */
export async function escalateStrays(payouts: Payouts, file: CaseFile): Promise<string[]> {
  const strays = await findStrays(payouts, file);
  if (strays.length === 0) return strays;
  await payouts.db.write(async (tx) => {
    const { incident } = await caseFileIn(tx, payouts, file.incident.id);
    await handToOwner(tx, payouts, incident, `it may have been paid another way. ${strays.join(" ")}`);
  });
  return strays;
}
