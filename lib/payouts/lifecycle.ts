import { randomUUID } from "node:crypto";
import { formatMoney } from "@/lib/core/money/currency";
import { retry } from "@/lib/core/retry";
import { MINUTE } from "@/lib/core/time";
import { sealedIncidents } from "@/lib/db/schema/payouts";
import type { Tx } from "@/lib/db/sql";
import { referenceKeyOf } from "@/lib/ladder/candidate";
import { requirePayment } from "@/lib/payments/state/rows";
import { newId } from "@/lib/system/ids";
import type { Sent } from "./bank";
import type { Payouts } from "./context";
import { type Assessment, perform, reassess } from "./decide/assessment";
import { closeBlockers, fundBlockers, replaceBlockers } from "./decide/blockers";
import { NO_EVIDENCE } from "./decide/evidence";
import { refusal, refusalIn, refuseIfAny, type IncidentRequest } from "./decide/refusals";
import { factsNow, readCaseFile, withCaseFile, withFacts } from "./incidents/case-file";
import { type CaseFile, fingerprintFacts, namesOf, termsOf } from "./incidents/facts";
import { addToTotal, changeIncident, eventFor, handToOwner, insertSealed, sweepBy } from "./incidents/records";
import { type ClearedInvoice, incidentIdOf } from "./invoices/invoices";
import { updateReceipt } from "./invoices/receipts";
import { type Approval, approvalOf, requireFresh } from "./orders/approvals";
import { isUnfinishedConversion } from "./orders/conversion-sync";
import { CONVERSION, type ConversionTerms, quoteShortfall } from "./orders/conversions";
import type { BankOrder, OrderKind } from "./orders/order";
import { describeRefusal, isDueForSend, leaveToSweep, mayLeave, maySend, RESEND_GAP_MS } from "./orders/sending";
import { isUnfinished } from "./orders/transfer-sync";
import { nextTerms, TRANSFER } from "./orders/transfers";
import { issueCertificate } from "./reconcile/certificate";
import { reconcile } from "./reconcile/books";
import { ledgerFaults, requireUnchanged } from "./reconcile/ledger-check";
import { escalateUnmatched } from "./reconcile/unmatched";

/*
 * The life of an invoice, from top to bottom, once the ladder has passed it. Its row is called an incident, whether or
 * not anything goes wrong. Money moves only by an order, which is a transfer or a conversion, and only this file sends
 * one. `decide/` says what is allowed, `orders/` holds what differs between the two kinds, and `incidents/` has what
 * a person may do besides: approve, escalate, release, cancel and withdraw.
 */

// 1. Open the incident, and make the first transfer on the ladder's pass.

/** Safe to repeat. Returns the payment's one incident, or nothing when the payment has been given up meanwhile. */
export async function payInvoice(payouts: Payouts, invoice: ClearedInvoice): Promise<string | undefined> {
  const incidentId = await payouts.db.write(
    async (tx) => (await incidentIdOf(tx.sql, invoice.paymentId)) ?? openIncident(tx, payouts, invoice),
  );
  if (incidentId) await advance(payouts, incidentId);
  return incidentId;
}

async function openIncident(tx: Tx, payouts: Payouts, invoice: ClearedInvoice): Promise<string | undefined> {
  const { paymentId, reference, amount, valueMicros } = invoice;
  const { status, invoiceKey } = await requirePayment(tx.sql, paymentId);
  if (status !== "paying" && status !== "payment_unknown") return undefined;

  const id = newId("inc", tx.now);
  const values = {
    id,
    createdAt: tx.now,
    ...namesOf(invoice),
    referenceKey: invoiceKey?.slice(invoiceKey.indexOf(" ") + 1) ?? referenceKeyOf(reference),
    amountMinor: amount.minor,
    currency: amount.currency,
    valueMicros,
    ...termsOf(invoice),
    state: "open",
    evidence: NO_EVIDENCE,
    dueAt: tx.now + RESEND_GAP_MS,
  } as const;
  const text = `Invoice ${reference} for ${formatMoney(amount)} passed the ladder.`;
  const event = eventFor(id, { type: "incident.opened", text, data: { paymentId } });
  await insertSealed(tx, payouts, sealedIncidents, values, event);
  await addToTotal(tx, "incidents");
  return id;
}

async function makeFirstTransfer(payouts: Payouts, file: CaseFile): Promise<void> {
  if ((await escalateUnmatched(payouts, file)).length > 0) return;
  await placeOrder(payouts, TRANSFER, approvalOf(file, "ladder", "system", nextTerms(file, "ladder")));
}

// 2. Place an order: every guard is read again under the write lock, and the request id is committed before any call.

/** The only way an order comes to exist. Once it has committed, the sweep finishes whatever a fault interrupts. */
export async function placeOrder<Order extends BankOrder, Terms, Made>(
  payouts: Payouts,
  kind: OrderKind<Order, Terms, Made>,
  approval: Approval<Terms>,
): Promise<Order> {
  const { incidentId, authority, by, reason = null, terms, reviewed } = approval;
  const order = await withFacts(payouts, incidentId, async (tx, facts) => {
    refuseIfAny(await ledgerFaults(tx, payouts, facts), "ledger_broken");
    refuseIfAny(kind.blockers(facts, authority));
    requireFresh(reviewed, fingerprintFacts(facts, terms));
    await sweepBy(tx, incidentId, tx.now + RESEND_GAP_MS);
    const request = { incidentId, createdAt: tx.now, state: "intent", requestId: randomUUID() } as const;
    const approved = { approvalNonce: reviewed, authority, approvedBy: by, reason };
    return kind.commit(tx, payouts, facts, approval, { ...request, ...approved });
  });
  await sendOrder(payouts, kind, order).catch(leaveToSweep(payouts, incidentId));
  return order;
}

// 3. Send it. A call that was never answered stays counted in `openSends`, and the order is not given up while any is.

/** A process that stalls for longer after its commit may wake to find the order released, and even replaced. */
const PASS_LIFE_MS = MINUTE;

/** Sends a committed order under its one request id. Safe to repeat, from any process. */
async function sendOrder<Order extends BankOrder, Terms, Made>(
  payouts: Payouts,
  kind: OrderKind<Order, Terms, Made>,
  order: Order,
): Promise<void> {
  const file = await readCaseFile(payouts, order.incidentId);
  if (!maySend(file)) return;
  const voided = kind.voidedIn?.(file, order) ?? (await kind.voidedAtBank?.(payouts, order));
  if (voided) return recordNoOrder(payouts, kind, order, { state: "voided", reason: voided });

  let isCounted = false;
  // The bank's client asks before each request, so also after every wait, in which anything can change.
  async function gate(): Promise<boolean> {
    if (isCounted && (await kind.voidedAtBank?.(payouts, order))) return false;
    const askedAt = payouts.clock.now();
    const passed = await withCaseFile(payouts, order.incidentId, async (tx, file) => {
      const current = kind.ordersIn(file).find(({ id }) => id === order.id);
      if (!current || kind.voidedIn?.(file, current) || !(await mayLeave(tx, payouts, file, current))) return false;
      const openSends = current.openSends + (isCounted ? 0 : 1);
      const record = { openSends, firstSentAt: current.firstSentAt ?? tx.now, lastSentAt: tx.now };
      const event = { type: `${kind.name}.sending`, text: `Sending request ${order.requestId}.` };
      await kind.change(tx, payouts, order.id, record, event);
      return true;
    });
    isCounted ||= passed;
    return passed && payouts.clock.now() - askedAt < PASS_LIFE_MS;
  }

  const sent = await kind.send(payouts, file, order, gate);
  if (sent.state === "created") await kind.apply(payouts, order, sent.created);
  else if (isCounted) await recordNoOrder(payouts, kind, order, sent);
  if (sent.state === "unknown") await kind.lookUp(payouts, order);
}

/** Books a send that showed no order at the bank, or one that was not made because its approval no longer holds. */
function recordNoOrder<Order extends BankOrder, Terms, Made>(
  payouts: Payouts,
  kind: OrderKind<Order, Terms, Made>,
  { id, incidentId }: Order,
  sent: Exclude<Sent<Made>, { state: "created" }> | { state: "voided"; reason: string },
): Promise<void> {
  return withCaseFile(payouts, incidentId, async (tx, file) => {
    const current = kind.ordersIn(file).find((order) => order.id === id);
    if (current?.state !== "intent") return;
    const isAnswered = sent.state === "refused" || sent.state === "not_sent";
    const openSends = current.openSends - (isAnswered ? 1 : 0);
    const leaveOpen = (text: string): Promise<void> =>
      kind.change(tx, payouts, id, { openSends }, { type: `${kind.name}.unconfirmed`, text });
    if (sent.state === "not_sent") return leaveOpen(`Not sent: ${sent.reason}`);
    if (sent.state === "unknown") return leaveOpen(`No clear answer: ${sent.reason}`);

    const because = sent.state === "refused" ? describeRefusal(sent) : sent.reason;
    if (openSends === 0) {
      const event = { type: `${kind.name}.abandoned`, text: `${kind.nothingMade}: ${because}.` };
      await kind.change(tx, payouts, id, { state: "abandoned", openSends, endedBecause: because }, event);
      return updateReceipt(tx, payouts, incidentId);
    }
    await leaveOpen(`Not accepted: ${because}. An earlier request may still have reached the bank.`);
    if (!kind.lapses)
      await handToOwner(tx, payouts, file.incident, `${because}, and an earlier request was never answered.`);
  });
}

// 4. Follow it. The sweep, a webhook (`orders/bank-events.ts`) and anyone who asks all read the bank.

/** Reads everything unfinished from the bank and records what it finds. It never sends. */
export async function refreshIncident(payouts: Payouts, incidentId: string): Promise<CaseFile> {
  const { attempts, conversions } = await readCaseFile(payouts, incidentId);
  for (const attempt of attempts.filter(isUnfinished)) await TRANSFER.lookUp(payouts, attempt);
  for (const conversion of conversions.filter(isUnfinishedConversion)) await CONVERSION.lookUp(payouts, conversion);
  return readCaseFile(payouts, incidentId);
}

/** Reads the bank and then decides. It never sends. */
export async function assessIncident(payouts: Payouts, incidentId: string): Promise<Assessment> {
  await refreshIncident(payouts, incidentId);
  return reassess(payouts, incidentId);
}

/** Sends whatever was approved and has not reached the bank, under the same request id. */
async function resendOrders(payouts: Payouts, file: CaseFile): Promise<void> {
  const now = payouts.clock.now();
  const attempt = file.attempts.find((order) => isDueForSend(order, now));
  const conversion = file.conversions.find((order) => isDueForSend(order, now));
  if (!attempt && !conversion) return;
  // A payment that is stuck is the one that somebody makes by hand. The owner has seen what came before an approval.
  const since = attempt?.authority === "owner" ? attempt.createdAt : undefined;
  if ((await escalateUnmatched(payouts, file, since)).length > 0) return;
  if (attempt) await sendOrder(payouts, TRANSFER, attempt);
  if (conversion) await sendOrder(payouts, CONVERSION, conversion);
}

/** Does all that needs nobody's asking, and never throws. It runs when the incident opens, and whenever it falls due. */
export async function advance(payouts: Payouts, incidentId: string): Promise<void> {
  let swept = false;
  try {
    const file = await refreshIncident(payouts, incidentId);
    if (maySend(file)) await (file.attempts.length === 0 ? makeFirstTransfer : resendOrders)(payouts, file);
    swept = true;
  } catch (error) {
    leaveToSweep(payouts, incidentId)(error);
  }
  await reassess(payouts, incidentId, { swept }).catch(leaveToSweep(payouts, incidentId));
}

// 5. If the transfer comes back, fund and replace it when an agent or a person asks. Neither names an amount or an account.

const MAX_QUOTES = 3;

/** Books the one conversion that the code planned. A quote that has drifted or aged is dropped and the plan made again. */
export function fundReplacement(payouts: Payouts, request: IncidentRequest): Promise<Assessment> {
  async function quoteAndBook(): Promise<void> {
    const { facts } = await assessIncident(payouts, request.incidentId);
    refuseIfAny(fundBlockers(facts));
    const terms = await quoteShortfall(payouts, facts, "MIN_1");
    await bookConversion(payouts, approvalOf(facts, "policy", request.actor, terms));
  }
  const isStale = (error: unknown): boolean => refusalIn(error)?.refusal === "stale";
  return perform(payouts, request, "fund", () =>
    retry(quoteAndBook, { retries: MAX_QUOTES - 1, pauseMs: 0, ifError: isStale }),
  );
}

/** Whoever asked for a conversion that the bank turned down hears it as a refusal. */
export async function bookConversion(payouts: Payouts, approval: Approval<ConversionTerms>): Promise<void> {
  const placed = await placeOrder(payouts, CONVERSION, approval);
  const after = (await readCaseFile(payouts, placed.incidentId)).conversions.find(({ id }) => id === placed.id);
  if (after?.state === "abandoned" && !after.bankId)
    throw refusal("not_allowed", [`${CONVERSION.nothingMade}: ${after.endedBecause}.`]);
}

/** Granted only when the last transfer is provably cancelled by a passing fault, within the policy's limits. */
export function replacePayment(payouts: Payouts, request: IncidentRequest): Promise<Assessment> {
  return perform(payouts, request, "replace", async () => {
    const { facts } = await assessIncident(payouts, request.incidentId);
    refuseIfAny(replaceBlockers(facts));
    refuseIfAny(await escalateUnmatched(payouts, facts));
    await placeOrder(payouts, TRANSFER, approvalOf(facts, "policy", request.actor, nextTerms(facts, "policy")));
  });
}

// 6. Close. PAID is a claim: the bank is read again, and a certificate is signed only when every wallet line ties.

export function closeIncident(payouts: Payouts, request: IncidentRequest): Promise<Assessment> {
  const { incidentId, actor } = request;
  return perform(payouts, request, "close", async () => {
    const file = await refreshIncident(payouts, incidentId);
    refuseIfAny(closeBlockers(factsNow(payouts, file)), "not_closable");
    const totals = await reconcile(payouts, file);
    await withCaseFile(payouts, incidentId, async (tx, current) => {
      await requireUnchanged(tx, payouts, file, current);
      await issueCertificate(tx, payouts, current.incident, totals, actor);
      const event = { type: "incident.closed", actor, text: "Closed." };
      await changeIncident(tx, payouts, incidentId, { state: "closed" }, event);
    });
  });
}
