import { canonicalJson } from "@/lib/core/json";
import { spanOf } from "@/lib/core/time";
import type { OtherTerms } from "@/lib/db/schema/payouts";
import type { Tx } from "@/lib/db/sql";
import { formatMoney } from "@/lib/core/money/currency";
import { addTallies } from "@/lib/payments/limits/tallies";
import type { Transfer } from "@/lib/payouts/bank";
import { factsIn, readCaseFile, withCaseFile } from "@/lib/payouts/incidents/case-file";
import type { Payouts, Reaction } from "@/lib/payouts/context";
import { amountOf, type Attempt, type CaseFile, openAttempt, describeOtherTerms } from "@/lib/payouts/incidents/facts";
import { readMarket } from "@/lib/payouts/decide/market";
import { describeFailure, failureIn } from "@/lib/payouts/decide/playbook";
import { react } from "@/lib/payouts/incidents/reactions";
import { updateReceipt } from "@/lib/payouts/invoices/receipts";
import { changeAttempt, handToOwner, sweepBy } from "@/lib/payouts/incidents/records";
import { feeOf, valueAtInvoiceRate, valueInMicros } from "@/lib/payouts/invoices/value";
import { isOlder, stateFor } from "./statuses";
import type { SyncOutcome } from "./order";
import { revokeAndEscalate } from "@/lib/payouts/reconcile/certificate";

function isOurs(attempt: Attempt, transfer: Transfer): boolean {
  if (transfer.requestId !== attempt.requestId || transfer.id !== (attempt.transferId ?? transfer.id)) return false;
  // Whatever its terms, a cancelled transfer pays nobody. Cancelling is the way out of a mismatch.
  if (transfer.status === "CANCELLED") return true;
  return (
    (transfer.beneficiaryId ?? attempt.beneficiaryId) === attempt.beneficiaryId &&
    formatMoney(transfer.amount) === formatMoney(amountOf(attempt))
  );
}

/** The attempt as this reading of the bank would leave it, or why the reading changes nothing. */
function advance(
  file: CaseFile,
  attemptId: string,
  transfer: Transfer,
  now: number,
): Attempt | Exclude<SyncOutcome, "applied"> {
  const attempt = file.attempts.find(({ id }) => id === attemptId);
  if (!attempt || !isOurs(attempt, transfer)) return "mismatch";
  const { bankStatus, bankUpdatedAt } = attempt;
  if (bankStatus && isOlder(transfer, { status: bankStatus, updatedAt: bankUpdatedAt ?? 0 })) return "out_of_order";

  // A transfer that turns up after its attempt was given up takes the invoice back, unless another holds it.
  const isDisplaced = attempt.state === "abandoned" && (openAttempt(file) ?? file.incident.state === "withdrawn");
  const state = isDisplaced ? "abandoned" : stateFor(transfer.status);
  const failureCode = transfer.failureCode ?? attempt.failureCode;
  const sameStatus = transfer.status === bankStatus;
  const sameDetails =
    failureCode === attempt.failureCode && transfer.fee.minor === attempt.feeMinor && !attempt.otherTerms;
  if (sameStatus && sameDetails && state === attempt.state) return "no_change";
  return {
    ...attempt,
    state,
    transferId: transfer.id,
    shortReference: transfer.shortReference,
    bankStatus: transfer.status,
    bankUpdatedAt: transfer.updatedAt,
    statusSince: sameStatus ? attempt.statusSince : now,
    failureCode,
    feeMinor: transfer.fee.minor,
    otherTerms: null,
  };
}

async function reopenIfNeeded(tx: Tx, payouts: Payouts, file: CaseFile, next: Attempt): Promise<void> {
  if (file.incident.state === "written_off")
    return handToOwner(tx, payouts, file.incident, "the bank changed a transfer after the write-off.");
  const before = file.attempts.find(({ id }) => id === next.id);
  const turnedUp = before?.state === "abandoned" && before.transferId === null;
  const unpaid = file.incident.state === "closed" && before?.state === "paid" && next.state !== "paid";
  if (!turnedUp && !unpaid) return;
  const reason = turnedUp
    ? "a transfer turned up for an attempt that had been given up."
    : "the bank took back a payment that had been certified.";
  await revokeAndEscalate(tx, payouts, file.incident, reason);
}

/** Counts the bank's fee against the allowance. */
function countFee(tx: Tx, { incident, attempts }: CaseFile, next: Attempt): void {
  const before = attempts.find(({ id }) => id === next.id);
  const micros = feeOf(incident, next) - feeOf(incident, before);
  const bucket = spanOf("day", next.createdAt).startsAt;
  if (micros !== 0) addTallies(tx, [{ name: "bank_fee_day", bucket, key: "", micros, count: 1 }]);
}

async function otherTermsOf(payouts: Payouts, attempt: Attempt, transfer: Transfer): Promise<OtherTerms> {
  const { shortReference, status, amount, beneficiaryId = attempt.beneficiaryId } = transfer;
  const { incident } = await readCaseFile(payouts, attempt.incidentId);
  // Valued once, or the receipt would move with the market. With no rate, the invoice's own value must stand in.
  const valueMicros =
    amount.currency === incident.currency
      ? valueAtInvoiceRate(incident, amount.minor)
      : (attempt.otherTerms?.find((known) => known.shortReference === shortReference)?.valueMicros ??
        (await valueInMicros(payouts.bank, amount).catch(() => incident.valueMicros)));
  return { shortReference, status, amount, valueMicros, toOtherAccount: beneficiaryId !== attempt.beneficiaryId };
}

async function reportMismatch(payouts: Payouts, attempt: Attempt, standing: Transfer[]): Promise<"mismatch"> {
  const { id, incidentId } = attempt;
  const otherTerms = await Promise.all(standing.map((transfer) => otherTermsOf(payouts, attempt, transfer)));
  await withCaseFile(payouts, incidentId, async (tx, { incident, attempts }) => {
    if (canonicalJson(attempts.find((made) => made.id === id)?.otherTerms ?? null) !== canonicalJson(otherTerms)) {
      const text = otherTerms.map(describeOtherTerms).join(" ");
      await changeAttempt(tx, payouts, id, { otherTerms }, { type: "transfer.other_terms", text });
      await updateReceipt(tx, payouts, incidentId);
    }
    // A write-off accepts such transfers only for as long as they stay paid.
    if (incident.state === "written_off" && standing.every(({ status }) => status === "PAID")) return;
    const reason = "what the bank holds under this request id is not the one transfer that was asked for.";
    await revokeAndEscalate(tx, payouts, incident, reason);
  });
  return "mismatch";
}

/** Brings an attempt into line with what the bank showed, with all that follows from it, in one transaction. */
export async function applyTransfer(
  payouts: Payouts,
  attempt: Attempt,
  transfer: Transfer,
  event?: Reaction["event"],
): Promise<SyncOutcome> {
  const { id, incidentId } = attempt;
  const known = await readCaseFile(payouts, incidentId);
  const expected = advance(known, id, transfer, payouts.clock.now());
  if (expected === "mismatch") return reportMismatch(payouts, attempt, [transfer]);
  if (typeof expected === "string") return expected;
  const attempts = known.attempts.map((made) => (made.id === id ? expected : made));
  const market = await readMarket(payouts, { ...known, attempts });

  return payouts.db.write(async (tx) => {
    const facts = await factsIn(tx, payouts, incidentId, market);
    const next = advance(facts, id, transfer, tx.now);
    if (typeof next === "string") return next;
    const why = next.state === "dead" || next.failureCode ? `: ${describeFailure(failureIn(next))}` : "";
    const text = `The bank shows transfer ${transfer.shortReference} as ${transfer.status}${why}.`;
    const data = { attemptId: id, transferId: transfer.id, status: transfer.status, failureCode: next.failureCode };
    await changeAttempt(tx, payouts, id, next, { type: "transfer.updated", text, data });
    countFee(tx, facts, next);
    await reopenIfNeeded(tx, payouts, facts, next);
    await updateReceipt(tx, payouts, incidentId);
    await react(tx, payouts, facts, event);
    await sweepBy(tx, incidentId, tx.now + Math.min(payouts.pollMs, payouts.paidHoldMs));
    return "applied";
  });
}

/** Reads the attempt's transfer, by its request id if the bank never named it. Sends nothing. */
export async function lookUpAttempt(payouts: Payouts, attempt: Attempt): Promise<SyncOutcome> {
  const { bank } = payouts;
  const found = attempt.transferId
    ? [await bank.getTransfer(attempt.transferId)]
    : await bank.findTransfers(attempt.requestId);
  const standing = found.filter((transfer) => transfer !== undefined).filter(({ status }) => status !== "CANCELLED");
  if (standing.length > 1) return reportMismatch(payouts, attempt, standing);
  const transfer = standing[0] ?? found[0];
  return transfer ? applyTransfer(payouts, attempt, transfer) : "not_found";
}

/** Whether the bank could still have news of it. */
export function isUnfinished({ state, bankStatus, openSends }: Attempt): boolean {
  return bankStatus !== "CANCELLED" && (state !== "abandoned" || openSends > 0);
}
