/** What a person chooses among. */
export const TOPICS = {
  approvals: "Payments and invoices that wait for an answer",
  problems: "Payments that went wrong, and paused agents",
  limits: "Budgets, caps and low funds",
  security: "Changes to who gets in, and money that left without a receipt",
  digest: "A daily digest",
};

export type Topic = keyof typeof TOPICS;

export const TOPIC_NAMES = Object.keys(TOPICS) as Topic[];

interface Kind {
  topic: Topic;
  /** A mail's subject and a notification's title, so it never quotes outside text. */
  title: string;
  /** A burst shows only its last alert, and one of these must not hide behind the next. */
  standsAlone?: true;
}

const KINDS: Record<string, Kind> = {
  needs_owner: { topic: "approvals", title: "A payment needs an answer" },
  reminder: { topic: "approvals", title: "A payment is about to expire" },
  payout_needs_owner: { topic: "approvals", title: "An invoice needs you" },
  change_needs_quorum: { topic: "approvals", title: "A change needs your approval" },
  unconfirmed: { topic: "problems", title: "A payment is unconfirmed" },
  overcharged: { topic: "problems", title: "A payee took too much" },
  paid_late: { topic: "problems", title: "A payment landed late" },
  unexpected_payer: { topic: "problems", title: "A payment came from another allowance" },
  agent_paused: { topic: "problems", title: "An agent is paused" },
  merchant_failing: { topic: "problems", title: "A merchant keeps failing" },
  false_success: { topic: "problems", title: "A merchant claimed a payment that was never made" },
  wallet_unread: { topic: "problems", title: "The wallet cannot be read" },
  out_of_funds: { topic: "limits", title: "The wallet could not cover a payment" },
  low_balance: { topic: "limits", title: "The wallet is running low" },
  unexplained_transfer: { topic: "security", title: "Money left the wallet without a receipt" },
  wallet_differs: { topic: "security", title: "The wallet's balance differs from its transfers" },
  allowance_pressure: { topic: "limits", title: "The allowance is running low" },
  limit_reached: { topic: "limits", title: "A limit blocked a payment" },
  passkey_enrolled: { topic: "security", title: "A passkey was added", standsAlone: true },
  digest: { topic: "digest", title: "Yesterday's payments" },
  ledger_head: { topic: "digest", title: "Today's ledger head" },
  test: { topic: "problems", title: "A test alert" },
};

export function describeKind(kind: string): Kind {
  return KINDS[kind] ?? { topic: "problems", title: "Something needs a look" };
}
