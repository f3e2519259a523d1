export type AttemptState = "intent" | "live" | "paid" | "dead" | "abandoned";

/** Each of these can be resubmitted at the bank, so none of them frees the invoice. */
const APPROVAL_STOPS = ["APPROVAL_RECALLED", "APPROVAL_REJECTED", "APPROVAL_BLOCKED"];

/** The bank's documents spell the waiting status both ways. */
const CANCELLING = ["CANCELLATION_REQUESTED", "CANCELLED_REQUESTED"];

const ORDER = [
  ["IN_APPROVAL", ...APPROVAL_STOPS],
  ["SCHEDULED"],
  ["OVERDUE"],
  ["PROCESSING"],
  ["SENT"],
  ["PAID"],
  ["FAILED", ...CANCELLING],
  ["CANCELLED"],
];

const rankOf = (status: string): number => ORDER.findIndex((step) => step.includes(status));

export function isKnownStatus(status: string): boolean {
  return rankOf(status) >= 0;
}

/** The transfer goes no further until someone acts at the bank. */
export function isStalled(status: string): boolean {
  return status === "OVERDUE" || APPROVAL_STOPS.includes(status);
}

/** The transfer has gone wrong, and its money is not back yet. */
export function isUnwinding(status: string): boolean {
  return status === "FAILED" || CANCELLING.includes(status);
}

/** Only CANCELLED frees the invoice. A status that nobody has seen holds it like any other. */
export function stateFor(status: string): AttemptState {
  if (status === "CANCELLED") return "dead";
  return status === "PAID" ? "paid" : "live";
}

export function holdsInvoice(state: AttemptState): boolean {
  return state !== "dead" && state !== "abandoned";
}

interface Snapshot {
  status: string;
  updatedAt: number;
}

/** The bank's times are whole seconds, so two changes can share one: the order of statuses breaks the tie. */
export function isOlder(read: Snapshot, held: Snapshot): boolean {
  if (held.status === "CANCELLED") return read.status !== "CANCELLED";
  if (read.updatedAt !== held.updatedAt) return read.updatedAt < held.updatedAt;
  return isKnownStatus(read.status) && rankOf(read.status) < rankOf(held.status);
}
