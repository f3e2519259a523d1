import { DAY } from "@/lib/common/time";
import { referenceKeyOf } from "@/lib/ladder/candidate";
import type { Bank } from "./bank";
import { caseFileIn } from "./case-file";
import type { Payouts } from "./context";
import type { CaseFile } from "./facts";
import { handToOwner } from "./records";

/** How far before an invoice arrived a payment of it made by hand is looked for. */
const LOOKBACK_MS = 45 * DAY;

/**
 * Describes each transfer under this invoice's reference that is not one of its attempts. The bank cannot filter by
 * reference, so the supplier's recent transfers are listed and matched here.
 */
export async function findStrays(bank: Bank, { incident, attempts, supplier }: CaseFile): Promise<string[]> {
  const beneficiaries = new Set([...attempts, supplier ?? incident].map(({ beneficiaryId }) => beneficiaryId));
  const listed = await Promise.all(
    [...beneficiaries].map((id) => bank.transfersTo(id, incident.createdAt - LOOKBACK_MS)),
  );
  return listed
    .flat()
    .filter(({ status, reference }) => status !== "CANCELLED" && referenceKeyOf(reference) === incident.referenceKey)
    .filter(({ id }) => !attempts.some(({ transferId }) => transferId === id))
    .map(
      ({ shortReference }) =>
        `Transfer ${shortReference} has this invoice's reference, and Tripwire did not make it for this incident.`,
    );
}

/** A failed invoice is the one that somebody pays by hand, so this comes before any replacement. */
export async function escalateStrays(payouts: Payouts, file: CaseFile): Promise<string[]> {
  const strays = await findStrays(payouts.bank, file);
  if (strays.length === 0) return strays;
  await payouts.db.write(async (tx) => {
    const { incident } = await caseFileIn(tx, payouts, file.incident.id);
    await handToOwner(tx, payouts, incident, `it may have been paid another way. ${strays.join(" ")}`);
  });
  return strays;
}
