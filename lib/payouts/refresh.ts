import { issueApproval } from "./approvals";
import { readCaseFile } from "./case-file";
import type { Payouts } from "./context";
import { isUnfinishedConversion, lookUpConversion, sendConversion } from "./conversion-sync";
import { type CaseFile, fingerprintFacts } from "./facts";
import { nextTerms, sendAttempt, submitTransfer } from "./gateway";
import { isDueForSend, maySend } from "./sending";
import { escalateStrays } from "./strays";
import { isUnfinished, lookUpAttempt } from "./transfer-sync";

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
    if ((await escalateStrays(payouts, file)).length > 0) return;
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
  for (const attempt of file.attempts) if (isDueForSend(attempt, now)) await sendAttempt(payouts, attempt);
  for (const conversion of file.conversions)
    if (isDueForSend(conversion, now)) await sendConversion(payouts, conversion);
}
