import { randomUUID } from "node:crypto";
import { attempts, sealedAttempts } from "@/lib/db/schema/payouts";
import type { Tx } from "@/lib/db/sql";
import { formatMoney, type Money } from "@/lib/core/money/currency";
import { newId } from "@/lib/system/ids";
import { type Approval, approvalColumns, checkApproval, requireFresh, requireReason } from "./approvals";
import type { Sent, Transfer } from "@/lib/payouts/bank";
import {
  hardStops,
  ownerWarnings,
  present,
  replaceBlockers,
  unreadMail,
  WITH_A_PERSON,
} from "@/lib/payouts/decide/blockers";
import { caseFileIn, readCaseFile, withFacts } from "@/lib/payouts/incidents/case-file";
import type { Payouts } from "@/lib/payouts/context";
import {
  amountOf,
  type Attempt,
  type BankTerms,
  type CaseFile,
  type Facts,
  fingerprintFacts,
  lastFailedAttempt,
  sameTerms,
  termsOf,
} from "@/lib/payouts/incidents/facts";
import { ledgerFaults } from "@/lib/payouts/reconcile/ledger-check";
import {
  addToTotal,
  changeAttempt,
  changeIncident,
  eventFor,
  handToOwner,
  sweepBy,
} from "@/lib/payouts/incidents/records";
import { refuseIfAny } from "@/lib/payouts/decide/refusals";
import { leaveToSweep, maySend, RESEND_GAP_MS, sendRound } from "./sending";
import { findDuplicateInvoices } from "@/lib/payouts/reconcile/unmatched";
import { applyTransfer, lookUpAttempt } from "./transfer-sync";

export interface TransferTerms extends BankTerms {
  amount: Money;
  /** Other transfers under the invoice's reference, which the owner pays in spite of. The API fixes the name. */
  strays?: string[];
}

/** The first transfer goes where the ladder checked. A replacement goes where the supplier is registered now. */
export function nextTerms({ incident, supplier }: CaseFile, authority: Attempt["authority"]): TransferTerms {
  const account = authority === "ladder" ? incident : (supplier ?? incident);
  return { ...termsOf(account), amount: amountOf(incident) };
}

function authorityBlockers(facts: Facts, { authority }: Approval<TransferTerms>): string[] {
  if (authority === "policy") return [...replaceBlockers(facts), ...unreadMail(facts)];
  if (authority === "owner") return hardStops(facts);
  return present(
    ...hardStops(facts),
    facts.attempts.length > 0 && "The ladder's pass covers one attempt, and that has been made.",
    facts.incident.state === "escalated" && WITH_A_PERSON,
  );
}

/** Every guard is read again here, under the write lock, whatever the caller has already checked. */
async function commitAttempt(
  tx: Tx,
  payouts: Payouts,
  facts: Facts,
  approval: Approval<TransferTerms>,
): Promise<Attempt> {
  const { incident } = facts;
  const { terms, authority, by, reason } = approval;
  checkApproval(payouts.keys.transfer, approval, facts.attempts, tx.now);
  refuseIfAny(await ledgerFaults(tx, payouts, facts), "ledger_broken");
  refuseIfAny(authorityBlockers(facts, approval));
  const expected = nextTerms(facts, authority);
  requireFresh(approval.reviewed, fingerprintFacts(facts, { ...expected, strays: terms.strays }));
  const matches = sameTerms(terms, expected) && formatMoney(terms.amount) === formatMoney(expected.amount);
  refuseIfAny(present(!matches && "The approval is not for this invoice's amount and account."), "terms_mismatch");
  // The search that came before this transaction cannot see what another name has committed since.
  const duplicates = (await findDuplicateInvoices(tx.sql, facts)).map(({ description }) => description);
  refuseIfAny(duplicates.filter((duplicate) => !terms.strays?.includes(duplicate)));
  if (authority === "owner" && ownerWarnings(facts).length > 0) requireReason(reason);

  if (incident.state === "escalated") {
    const incidentEvent = { type: "incident.resumed", actor: by, text: "Taken back from escalation by this approval." };
    await changeIncident(tx, payouts, incident.id, { state: "open", escalation: null }, incidentEvent);
  }
  const attempt = await tx.sql
    .insert(attempts)
    .values({
      id: newId("att", tx.now),
      incidentId: incident.id,
      createdAt: tx.now,
      state: "intent",
      requestId: randomUUID(),
      amountMinor: incident.amountMinor,
      currency: incident.currency,
      feeMinor: lastFailedAttempt(facts)?.feeMinor ?? 0,
      ...termsOf(terms),
      ...approvalColumns(approval),
    })
    .returning()
    .get();
  const what = facts.attempts.length === 0 ? "Transfer" : "Replacement";
  const text = `${what} of ${formatMoney(terms.amount)} approved by the ${authority}.${reason ? ` Reason: ${reason}` : ""}`;
  const data = { attemptId: attempt.id, requestId: attempt.requestId, authority, reviewed: approval.reviewed };
  await payouts.ledger.seal(
    tx,
    sealedAttempts,
    attempt,
    eventFor(incident.id, { type: "transfer.approved", actor: by, text, data }),
  );
  if (authority === "policy") await addToTotal(tx, "autoReplaced");
  await sweepBy(tx, incident.id, tx.now + RESEND_GAP_MS);
  return attempt;
}

/** Gives the attempt up only if no call of it is unanswered. Otherwise a person must look. */
async function giveUp(
  tx: Tx,
  payouts: Payouts,
  { id, incidentId }: Attempt,
  because: string,
  answered: number,
): Promise<void> {
  const file = await caseFileIn(tx, payouts, incidentId);
  const attempt = file.attempts.find((made) => made.id === id);
  if (attempt?.state !== "intent") return;
  const openSends = attempt.openSends - answered;
  if (openSends === 0) {
    const incidentEvent = { type: "transfer.abandoned", text: `No transfer was made: ${because}.` };
    return changeAttempt(tx, payouts, id, { state: "abandoned", openSends, endedBecause: because }, incidentEvent);
  }
  const text = `Not sent again: ${because}. An earlier request may still have reached the bank.`;
  await changeAttempt(tx, payouts, id, { openSends }, { type: "transfer.unconfirmed", text });
  await handToOwner(tx, payouts, file.incident, `${because}, and an earlier request was never answered.`);
}

async function recordAnswer(
  payouts: Payouts,
  attempt: Attempt,
  sent: Exclude<Sent<Transfer>, { state: "created" }>,
): Promise<void> {
  await payouts.db.write(async (tx) => {
    if (sent.state === "refused") return giveUp(tx, payouts, attempt, `the bank refused it (${sent.code})`, 1);
    const current = (await caseFileIn(tx, payouts, attempt.incidentId)).attempts.find(({ id }) => id === attempt.id);
    if (current?.state !== "intent") return;
    const openSends = current.openSends - (sent.state === "not_sent" ? 1 : 0);
    const text = `${sent.state === "not_sent" ? "Not sent" : "No clear answer"}: ${sent.reason}`;
    await changeAttempt(tx, payouts, attempt.id, { openSends }, { type: "transfer.unconfirmed", text });
  });
}

/** Sends a committed attempt under its one request id. Safe to repeat, from any process. */
export async function sendAttempt(payouts: Payouts, attempt: Attempt): Promise<void> {
  const { id, incidentId, requestId, beneficiaryId, method } = attempt;
  const file = await readCaseFile(payouts, incidentId);
  if (!maySend(file)) return;
  const isRegistered = ({ supplier }: CaseFile): boolean => supplier !== undefined && sameTerms(supplier, attempt);
  const isUnchangedAtBank = async (): Promise<boolean> =>
    (await payouts.bank.getBeneficiary(beneficiaryId))?.fingerprint === attempt.bankFingerprint;
  const stop = (because: string): Promise<void> => payouts.db.write((tx) => giveUp(tx, payouts, attempt, because, 0));
  if (!isRegistered(file)) return stop("the owner has registered other bank details since it was approved");
  if (!(await isUnchangedAtBank())) return stop("the supplier's bank details have changed at the bank");

  const round = sendRound(
    payouts,
    incidentId,
    (current) => (isRegistered(current) ? current.attempts.find((made) => made.id === id) : undefined),
    (tx, record) =>
      changeAttempt(tx, payouts, id, record, { type: "transfer.sending", text: `Sending request ${requestId}.` }),
  );
  const order = { requestId, amount: amountOf(attempt), beneficiaryId, method, reference: file.incident.reference };
  // A retry comes after a wait, in which the account can change.
  const gate = async (): Promise<boolean> => (!round.opened || (await isUnchangedAtBank())) && round.gate();
  const sent = await payouts.bank.createTransfer(order, gate);
  if (sent.state === "created") await applyTransfer(payouts, attempt, sent.created);
  else if (round.opened) {
    await recordAnswer(payouts, attempt, sent);
    if (sent.state === "unknown") await lookUpAttempt(payouts, attempt);
  }
}

/** The only way a transfer comes to exist. Once this has committed, the sweep finishes whatever a fault interrupts. */
export async function submitTransfer(payouts: Payouts, approval: Approval<TransferTerms>): Promise<void> {
  const attempt = await withFacts(payouts, approval.incidentId, (tx, facts) =>
    commitAttempt(tx, payouts, facts, approval),
  );
  await sendAttempt(payouts, attempt).catch(leaveToSweep(payouts, approval.incidentId));
}
