import { DAY, HOUR, MINUTE } from "@/lib/core/time";
import type { Code } from "@/lib/ladder/codes";
import { usd } from "@/lib/core/money/usd";
import type { FakeBank } from "./bank";
import { isCall } from "./goods";
import type { Stage } from "./stage";
import type { Change, Seen } from "./watcher";

/** Tripwire stops asking a rail after this long, so later proof is not expected to be booked. */
const LOOKS_FOR_MS = 7 * DAY;
/** The shortest time for which a sent call can be joined. */
const JOINS_FOR_MS = 2 * MINUTE;
const MOST_SENDS = 3;
const VERDICTS: (Code | null)[] = ["checker_blocked", "panel_blocked", "declined"];

const sameSpan = (lengthMs: number, a: Seen, b: Seen): boolean =>
  Math.floor(a.createdAt / lengthMs) === Math.floor(b.createdAt / lengthMs);

/** How far a payee's record can raise its thresholds. */
const MOST_TRUST = 4;

/** The limits that a payment does not fit in, worked out afresh from the rows and without the running totals. */
function brokenLimits({ books: { policy }, watcher }: Stage, payment: Seen, ownMicros: number): Code[] {
  const others = watcher.where(
    ({ id, kind, countedMicros }) => id !== payment.id && kind === payment.kind && countedMicros > 0,
  );
  const exceeds = (rows: Seen[], maxUsd = Infinity): boolean =>
    rows.reduce((sum, row) => sum + row.countedMicros, ownMicros) > maxUsd * usd(1);
  const isInvoice = payment.kind === "invoice";
  const inPeriod = others.filter((other) => policy.resetPeriod === "never" || sameSpan(DAY, other, payment));
  const thisHour = others.filter((other) => other.agentId === payment.agentId && sameSpan(HOUR, other, payment));
  const overBudget = policy.budgets.some(
    ({ maxUsd, maxCount = Infinity }) => exceeds(thisHour, maxUsd) || thisHour.length >= maxCount,
  );
  const broken: [Code, boolean][] = [
    ["over_allowance", exceeds(inPeriod, isInvoice ? policy.payouts.allowanceUsd : policy.allowanceUsd)],
    ["over_budget", !isInvoice && overBudget],
    ["over_payment_cap", exceeds([], isInvoice ? policy.payouts.perInvoiceCapUsd : policy.perPaymentCapUsd)],
    ["payee_denied", policy.denyList.includes(payment.payee)],
  ];
  return broken.filter(([, isBroken]) => isBroken).map(([code]) => code);
}

/** An approval may release a sibling, but only one that a known payee would need no check for. */
function checkRelease({ books, trace, watcher }: Stage, { id, name, payee, countedMicros }: Seen): void {
  const approved = watcher.where(
    (other) => other.payee === payee && other.id !== id && books.of(other.id).passed === 3,
  );
  const isSmall = countedMicros < usd(books.policy.tier1MinUsd) * MOST_TRUST;
  trace.require(approved.length > 0 && isSmall, `No pass, no payment: no approval could have released ${name}.`);
  books.of(id).released = true;
}

function checkStart(stage: Stage, payment: Seen): void {
  const { books, trace } = stage;
  const { asked, passed, released } = books.of(payment.id);
  const { ownerMinUsd } = books.policy;
  const needsOwner = payment.kind === "purchase" && ownerMinUsd !== null && payment.countedMicros >= usd(ownerMinUsd);
  const needed = Math.max(released ? 0 : Math.max(asked, payment.plannedTier), needsOwner ? 3 : 0);
  trace.require(
    passed >= needed,
    `No pass, no payment: ${payment.name} started with a pass at tier ${passed}, not ${needed}.`,
  );
  trace.reach(`paid on a pass at: tier ${passed}`);
}

/** A good payment is never turned away: each ending must have its cause in the world outside. */
function hasCause(stage: Stage, before: Seen | undefined, payment: Seen): boolean {
  const { books, clock, watcher } = stage;
  const { code } = payment;
  const { causes } = books.of(payment.id);
  if (code && (causes.has(code) || (!before && books.of(payment.url ?? "").causes.has(code)))) return true;
  if (before?.phase === "share_review" && watcher.payments.get(before.details.sharesReviewOf ?? "")?.code === code)
    return true;
  if (VERDICTS.includes(code)) return false;
  switch (code) {
    case "halted":
      return books.halted;
    case "expired":
      return (
        (before?.details.asking?.expiresAt ?? Infinity) <= clock.now() ||
        before?.details.asking?.failedOpens !== undefined
      );
    case "price_above_amount":
      return books.quotesFor(payment.id, payment.url).some(({ priceMicros }) => priceMicros > payment.amountMicros);
    case "too_many_waiting":
      return (
        watcher.where(({ agentId, phase }) => agentId === payment.agentId && phase === "owner").length >=
        books.policy.maxWaitingPerAgent
      );
    case "payment_failed":
      // An invoice also ends so when it is withdrawn, or the bank's rate cannot be read.
      return payment.kind === "invoice";
    default: {
      const fees = code === "over_allowance" && payment.kind === "invoice" ? books.bankFeeMicros() : 0;
      const ownMicros = (before?.countedMicros ?? payment.amountMicros) + fees;
      return code !== null && brokenLimits(stage, payment, ownMicros).includes(code);
    }
  }
}

/** A caller stops once it has its goods, so a second payment for its URL is a retry that was not joined. */
function checkCall({ trace, watcher }: Stage, before: Seen | undefined, payment: Seen): void {
  const { id, name, url, createdAt, status, phase, details } = payment;
  const isOver = ({ status, details: { sending } }: Seen): boolean =>
    sending ? createdAt >= sending.firstSentAt + JOINS_FOR_MS : status === "blocked";
  const [open] = before ? [] : watcher.where((other) => other.url === url && other.id !== id && !isOver(other));
  trace.require(!open, `One call, one charge: ${name} repeats ${open?.name}, which it should have joined.`);

  const { sending, response } = details;
  const hasJustEnded = status === "approved" && phase === "done" && ["send", "collect"].includes(before?.phase ?? "");
  const couldAskAgain = sending?.prepared.replaysAnswer && sending.attempts < MOST_SENDS;
  trace.require(
    !(hasJustEnded && couldAskAgain && (!response || response.incomplete)),
    `What was paid for is delivered: ${name} ended without asking again for its lost answer.`,
  );
}

function checkChange(stage: Stage, { event, before, after }: Change): void {
  const { books, trace } = stage;
  trace.reach(`event: ${event}`, after && `${after.name} ${after.status} ${after.phase} ${after.countedMicros}`);
  trace.require(!(books.halted && event.endsWith(".sending")), "A bank order was let through during a halt.");
  if (!after) return;
  const { name, status, code, countedMicros, details } = after;
  if (status !== before?.status) trace.reach(`status: ${before?.status ?? "new"} to ${status}`);
  if (status === "blocked" && before?.status !== "blocked") {
    trace.reach(`ending: ${code}`);
    trace.require(hasCause(stage, before, after), `Good payments are paid: ${name} ended as ${code} without cause.`);
  }
  if (event === "payment.released") checkRelease(stage, after);
  if (isCall(after.url ?? "")) checkCall(stage, before, after);
  const starts = details.sending !== undefined && before?.details.sending === undefined;
  if (starts) checkStart(stage, after);
  if (starts || (!before && countedMicros > 0)) {
    const broken = brokenLimits(stage, after, countedMicros);
    trace.require(broken.length === 0, `Budgets hold: ${name} went on despite ${broken.join(" and ")}.`);
  }
  if ((details.sending?.attempts ?? 0) > (before?.details.sending?.attempts ?? 0)) {
    const barred = books.halted || books.policy.denyList.includes(after.payee);
    trace.require(!barred, `What was checked is what is paid: ${name} was sent during a halt or to a denied payee.`);
  }
}

function checkAgainstRail({ books, clock, trace }: Stage, { id, name, status, countedMicros, details }: Seen): void {
  const { chargedMicros, held } = books.of(id);
  const onOwnersWord = details.result?.resolvedBy !== undefined;
  const mayBeSpent = chargedMicros > 0 ? !onOwnersWord : books.couldLand(id, clock.now()) || (held && !onOwnersWord);
  if (mayBeSpent && countedMicros < Math.max(1, chargedMicros)) {
    trace.require(
      false,
      `Unknown counts as spent: ${name} is ${status} and not counted, though it was or could be charged.`,
    );
  }
  if (status === "approved" && !onOwnersWord && countedMicros !== chargedMicros) {
    trace.require(false, `${name} is booked as paid for ${countedMicros}, and the rail charged ${chargedMicros}.`);
  }
}

export function checkCommit(stage: Stage): void {
  for (const change of stage.watcher.changes()) checkChange(stage, change);
}

/** Runs after every step. The rails and the bank check the rest themselves, as each request reaches them. */
export function checkStep(stage: Stage): void {
  stage.books.noteBarredCalls();
  for (const payment of stage.watcher.payments.values()) {
    if (payment.kind === "purchase" && payment.details.sending) checkAgainstRail(stage, payment);
  }
}

/** What still differs between Tripwire's records and the world's. With no faults, this must come to nothing. */
export function loose({ books, clock, watcher }: Stage, bank: FakeBank): string[] {
  const transfers = bank.transfers().filter(({ status }) => status !== "CANCELLED");
  const payments = [...watcher.payments.values()].flatMap(({ id, name, kind, status, phase, reference, details }) => {
    if (status !== "approved" && status !== "blocked") return `${name} is still ${status} (${phase})`;
    if (kind === "invoice") {
      const paid = transfers.some((transfer) => transfer.reference === reference && transfer.status === "PAID");
      return status === "approved" && !paid ? `${name} is booked as paid, and the bank has not paid it` : [];
    }
    const { chargedMicros, held } = books.of(id);
    const forgotten = clock.now() - (details.sending?.lastSentAt ?? 0) > LOOKS_FOR_MS;
    if (held) return `${name} is still held by the wallet`;
    return status === "blocked" && chargedMicros > 0 && !forgotten ? `${name} was charged, and is not booked` : [];
  });
  const unbooked = transfers.filter(
    ({ reference }) => watcher.where((seen) => seen.reference === reference && seen.status === "approved").length !== 1,
  );
  return [
    ...payments,
    ...unbooked.map(({ reference }) => `${reference} has a transfer, and is not booked as paid once`),
    ...watcher.openIncidents().map(() => "an incident is still open"),
  ];
}
