import { canonicalJson } from "@/lib/core/json";
import { formatMoney, type Money } from "@/lib/core/money/currency";
import { sealedAttempts } from "@/lib/db/schema/payouts";
import type { Tx } from "@/lib/db/sql";
import type { Transfer } from "@/lib/payouts/bank";
import type { Payouts } from "@/lib/payouts/context";
import {
  hardStops,
  ownerWarnings,
  present,
  replaceBlockers,
  unreadMail,
  withAPerson,
} from "@/lib/payouts/decide/blockers";
import { refuseIfAny } from "@/lib/payouts/decide/refusals";
import {
  amountOf,
  type Attempt,
  type BankTerms,
  type CaseFile,
  type Facts,
  lastFailedAttempt,
  sameTerms,
  termsOf,
} from "@/lib/payouts/incidents/facts";
import { addToTotal, changeAttempt, changeIncident, insertSealed } from "@/lib/payouts/incidents/records";
import { findDuplicateInvoices } from "@/lib/payouts/reconcile/unmatched";
import { newId } from "@/lib/system/ids";
import { updateReceipt } from "@/lib/payouts/invoices/receipts";
import { type Approval, type Authority, requireFresh, requireReason } from "./approvals";
import { approvedEvent, type NewOrder, type OrderKind } from "./order";
import { applyTransfer, lookUpAttempt } from "./transfer-sync";

export interface TransferTerms extends BankTerms {
  amount: Money;
  /** Other transfers under the invoice's reference, which the owner pays in spite of. The API fixes the name. */
  strays?: string[];
}

/** The first transfer goes where the ladder checked. A replacement goes where the supplier is registered now. */
export function nextTerms({ incident, supplier }: CaseFile, authority: Authority): TransferTerms {
  const account = authority === "ladder" ? incident : (supplier ?? incident);
  return { ...termsOf(account), amount: amountOf(incident) };
}

function blockers(facts: Facts, authority: Authority): string[] {
  if (authority === "policy") return [...replaceBlockers(facts), ...unreadMail(facts)];
  if (authority === "owner") return hardStops(facts);
  return present(
    ...hardStops(facts),
    facts.attempts.length > 0 && "The ladder's pass covers one attempt, and that has been made.",
    withAPerson(facts),
  );
}

async function commit(
  tx: Tx,
  payouts: Payouts,
  facts: Facts,
  { terms: { strays, ...terms }, authority, by, people = 1, reason }: Approval<TransferTerms>,
  columns: NewOrder,
): Promise<Attempt> {
  const { id: incidentId, state, amountMinor, currency } = facts.incident;
  requireFresh(canonicalJson(terms), canonicalJson(nextTerms(facts, authority)));
  // The search that came before this transaction cannot see what another name has committed since.
  const duplicates = (await findDuplicateInvoices(tx.sql, facts)).map(({ description }) => description);
  refuseIfAny(duplicates.filter((duplicate) => !strays?.includes(duplicate)));
  if (authority === "owner" && people < (facts.quorum ?? 1))
    refuseIfAny([`${facts.quorum} different people must approve this replacement.`]);
  if (authority === "owner" && ownerWarnings(facts).length > 0) requireReason(reason);

  if (state === "escalated") {
    const event = { type: "incident.resumed", actor: by, text: "Taken back from escalation by this approval." };
    await changeIncident(tx, payouts, incidentId, { state: "open", escalation: null }, event);
  }
  if (authority === "policy") await addToTotal(tx, "autoReplaced");
  const id = newId("att", tx.now);
  const feeMinor = lastFailedAttempt(facts)?.feeMinor ?? 0;
  const swiftCharges = terms.method === "SWIFT" ? (facts.policy.swiftCharges ?? "PAYER") : null;
  const options = { swiftCharges, transferReason: facts.supplier?.transferReason };
  const values = { ...columns, ...termsOf(terms), ...options, id, amountMinor, currency, feeMinor };
  const what = `${facts.attempts.length === 0 ? "Transfer" : "Replacement"} of ${formatMoney(terms.amount)}`;
  const event = approvedEvent("transfer.approved", what, columns, { attemptId: id });
  const attempt = await insertSealed(tx, payouts, sealedAttempts, values, event);
  if (facts.attempts.at(-1)?.state === "abandoned") await updateReceipt(tx, payouts, incidentId);
  return attempt;
}

/** An invoice's first transfer, or a replacement. */
export const TRANSFER: OrderKind<Attempt, TransferTerms, Transfer> = {
  name: "transfer",
  nothingMade: "No transfer was made",
  lapses: false,
  ordersIn: (file) => file.attempts,
  change: changeAttempt,
  blockers,
  commit,

  voidedIn({ supplier }, attempt) {
    const isRegistered = supplier && sameTerms(supplier, attempt);
    return isRegistered ? undefined : "the owner has registered other bank details since it was approved";
  },

  async voidedAtBank({ bank }, attempt) {
    const isUnchanged = (await bank.getBeneficiary(attempt.beneficiaryId))?.fingerprint === attempt.bankFingerprint;
    return isUnchanged ? undefined : "the supplier's bank details have changed at the bank";
  },

  send({ bank }, { incident }, attempt, gate) {
    const { requestId, beneficiaryId, method } = attempt;
    const options = { reason: attempt.transferReason ?? undefined, swiftCharges: attempt.swiftCharges ?? undefined };
    const order = { requestId, amount: amountOf(attempt), beneficiaryId, method, reference: incident.reference };
    return bank.createTransfer({ ...order, ...options }, gate);
  },

  apply: applyTransfer,
  lookUp: lookUpAttempt,
};
