import { issueApproval } from "@/lib/payouts/orders/approvals";
import { readCaseFile } from "./case-file";
import type { Payouts } from "@/lib/payouts/context";
import { isUnfinishedConversion, lookUpConversion, sendConversion } from "@/lib/payouts/orders/conversion-sync";
import { type CaseFile, fingerprintFacts } from "./facts";
import { nextTerms, sendAttempt, submitTransfer } from "@/lib/payouts/orders/transfers";
import { isDueForSend, maySend } from "@/lib/payouts/orders/sending";
import { escalateUnmatched } from "@/lib/payouts/reconcile/unmatched";
import { isUnfinished, lookUpAttempt } from "@/lib/payouts/orders/transfer-sync";

/** Reads everything unfinished from the bank and records what it finds. It never sends. */
export async function refreshIncident(payouts: Payouts, incidentId: string): Promise<CaseFile> {
  const file = await readCaseFile(payouts, incidentId);
  for (const attempt of file.attempts.filter(isUnfinished)) await lookUpAttempt(payouts, attempt);
  for (const conversion of file.conversions.filter(isUnfinishedConversion)) await lookUpConversion(payouts, conversion);
  return readCaseFile(payouts, incidentId);
}

/** Looks first, and then sends whatever was approved and has not reached the bank, under the same request id. */
export async function recoverIncident(payouts: Payouts, incidentId: string): Promise<void> {
  const file = await refreshIncident(payouts, incidentId);
  if (!maySend(file)) return;
  const now = payouts.clock.now();
  if (file.attempts.length === 0) {
    if ((await escalateUnmatched(payouts, file)).length > 0) return;
    const terms = nextTerms(file, "ladder");
    const grant = {
      incidentId,
      authority: "ladder",
      by: "system",
      terms,
      reviewed: fingerprintFacts(file, terms),
    } as const;
    return submitTransfer(payouts, issueApproval(payouts.keys.transfer, grant, now));
  }
  const attempt = file.attempts.find((made) => isDueForSend(made, now));
  const conversion = file.conversions.find((made) => isDueForSend(made, now));
  if (!attempt && !conversion) return;
  // A payment that is stuck is the one that somebody makes by hand. The owner has seen what came before an approval.
  const since = attempt?.authority === "owner" ? attempt.createdAt : undefined;
  if ((await escalateUnmatched(payouts, file, since)).length > 0) return;
  if (attempt) await sendAttempt(payouts, attempt);
  if (conversion) await sendConversion(payouts, conversion);
}
