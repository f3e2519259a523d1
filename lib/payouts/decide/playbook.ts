import type { Attempt } from "@/lib/payouts/incidents/facts";

/** Who may replace a failed transfer: the code, a person once the details are corrected, or a person in writing. */
export type ReplacementRule = "AUTO" | "AFTER_CHANGE" | "FORBIDDEN";

const RULES = {
  transient: "AUTO",
  bad_details: "AFTER_CHANGE",
  account_unusable: "AFTER_CHANGE",
  possible_duplicate: "FORBIDDEN",
  compliance: "FORBIDDEN",
  limits: "FORBIDDEN",
  returned: "FORBIDDEN",
  recalled: "FORBIDDEN",
  unexplained: "FORBIDDEN",
} as const satisfies Record<string, ReplacementRule>;

export interface Failure {
  code: string | null;
  /** The name by which the sandbox simulates it. */
  type: string;
  kind: keyof typeof RULES;
  rule: ReplacementRule;
  meaning: string;
}

const TABLE: [code: string, type: string, kind: Failure["kind"], meaning: string][] = [
  ["90101", "INVALID_ACCOUNT_NAME_OR_NUMBER", "bad_details", "the account name or number is wrong"],
  ["90201", "INVALID_BANK_OR_BRANCH_CODE", "bad_details", "the routing code is wrong"],
  ["90202", "INVALID_SWIFT_BIC_CODE", "bad_details", "the BIC is wrong"],
  ["90203", "INVALID_CORRESPONDENT_BANK_INFORMATION", "bad_details", "the intermediary bank is wrong"],
  ["90204", "INVALID_BANK_INFORMATION", "bad_details", "the bank's details are wrong"],
  ["90301", "BENEFICIARY_NAME_MISMATCH", "bad_details", "the name does not match the account"],
  ["90302", "ACCOUNT_CURRENCY_MISMATCH", "bad_details", "the account does not take this currency"],
  ["90401", "INVALID_BENEFICIARY_DETAILS", "bad_details", "the supplier's details are wrong"],
  ["90402", "INVALID_SPECIAL_CHARACTER", "bad_details", "the details hold a character that the bank refuses"],
  ["90501", "CHANNEL_POLICY", "compliance", "a partner bank's policy stopped it"],
  ["90502", "TM_SUSPENDED", "compliance", "a risk review stopped it"],
  ["90601", "EXCEEDED_TRANSACTION_AMOUNT_OR_LIMIT", "limits", "it is over a bank's limit"],
  ["90602", "INSUFFICIENT_FUNDS", "limits", "there was not enough money"],
  ["90603", "TRANSACTION_AMOUNT_NOT_COVERING_FEE", "limits", "the amount is less than the fee"],
  ["90701", "ACCOUNT_CLOSED", "account_unusable", "the supplier's account is closed"],
  ["90702", "ACCOUNT_INACTIVE_OR_DORMANT", "account_unusable", "the supplier's account is dormant"],
  ["90703", "ACCOUNT_UNDER_RESTRICTION", "account_unusable", "the supplier's account is restricted"],
  ["90801", "BENEFICIARY_REQUESTED", "returned", "the supplier asked for it to be sent back"],
  ["90802", "BENEFICIARY_BANK_RETURNED", "returned", "the supplier's bank sent it back"],
  ["90901", "INBOUND_BENFICIARY_VALIDATION_ERROR", "returned", "the receiving side refused the payee"],
  ["90902", "INBOUND_ORDER_ERROR", "returned", "the receiving side refused the order"],
  ["90903", "INBOUND_2B_CARD_NOT_SUPPORTED", "returned", "the receiving side refused the kind of account"],
  ["90904", "INBOUND_COMPANY_REGISTRATION_NUMBER_ERROR", "returned", "the receiving side refused the company number"],
  ["91001", "RECALL_REQUESTED", "recalled", "it was recalled"],
  ["91002", "CLIENT_REQUESTED", "recalled", "it was stopped at the payer's request"],
  ["91101", "INVALID_PAYMENT_PURPOSE", "bad_details", "its stated purpose was not accepted"],
  ["91201", "CARD_ISSUER_ERROR", "returned", "the card issuer refused it"],
  ["91301", "DUPLICATION_RETURN", "possible_duplicate", "it came back as a duplicate, so the supplier may be paid"],
  ["91401", "SYSTEM_ERROR", "transient", "a bank's system had a fault"],
  ["91402", "CHANNEL_TIMEOUT", "transient", "the bank's channel timed out"],
  ["99901", "UNABLE_TO_APPLY", "unexplained", "it could not be credited"],
  ["99902", "OTHER", "unexplained", "the bank gave no particular reason"],
];

export const FAILURES: readonly Failure[] = TABLE.map(([code, type, kind, meaning]) => ({
  code,
  type,
  kind,
  rule: RULES[kind],
  meaning,
}));

/** A code that is missing or has never been seen is treated as the worst case. */
export function failureOf(code: string | null): Failure {
  const meaning = code === null ? "it was cancelled with no reason given" : "its failure code is not a known one";
  const unknown: Failure = { code, type: "UNKNOWN", kind: "unexplained", rule: "FORBIDDEN", meaning };
  return FAILURES.find((failure) => failure.code === code) ?? unknown;
}

export function describeFailure({ code, meaning }: Failure): string {
  return code === null ? meaning : `${meaning} (${code})`;
}

export const CANCELLED_BY_OWNER = "the owner asked the bank to cancel it";

/** The bank gives no code for a transfer that it was asked to cancel. */
export function failureIn({ failureCode, endedBecause }: Pick<Attempt, "failureCode" | "endedBecause">): Failure {
  const failure = failureOf(failureCode);
  return failureCode === null && endedBecause === CANCELLED_BY_OWNER ? { ...failure, meaning: endedBecause } : failure;
}
