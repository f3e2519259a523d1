import { guardsIn, type Mutation } from "./mutation";

const inPayouts = (name: string) => [`lib/payouts/${name}.test.ts`];
const attacks = ["tools/redteam/payouts.test.ts"];
const gateway = [...inPayouts("orders/transfers"), ...attacks];
const treasury = [...inPayouts("orders/conversions"), ...attacks];
const closer = [...inPayouts("reconcile/certify"), ...attacks];
const commander = [...inPayouts("decide/recommendation"), ...attacks];
const events = [...inPayouts("orders/bank-events"), ...attacks];
const agent = ["lib/runtime/payout-agent.test.ts", "lib/mcp/payout-tools.test.ts", ...attacks];

export const PAYOUTS: Mutation[] = [
  ...guardsIn(
    "drizzle/0005_payout_constraints.sql",
    [...gateway, ...treasury],
    [
      ["Let the database hold two open attempts", "UNIQUE INDEX `one_open_attempt`", "INDEX `one_open_attempt`"],
      [
        "Let the database hold two conversions",
        "UNIQUE INDEX `one_conversion_per_replacement`",
        "INDEX `one_conversion_per_replacement`",
      ],
    ],
  ),
  ...guardsIn("lib/payouts/orders/approvals.ts", gateway, [
    ["Accept an approval of facts that have changed", "reviewed !== current"],
    ["Accept a one-word reason", ">= SHORTEST_REASON", ">= 0"],
  ]),
  ...guardsIn("lib/payouts/orders/transfers.ts", gateway, [
    ["Pay on terms other than the invoice's", "canonicalJson(nextTerms(facts, authority))", "canonicalJson(terms)"],
    ["Let the policy's approval skip the Commander", "...replaceBlockers(facts),", "...hardStops(facts),"],
    ["Send after the bank details have changed", "?.fingerprint === attempt.bankFingerprint", " !== null"],
    ["Send with a fresh request id", "const order = { requestId,", "const order = { requestId: crypto.randomUUID(),"],
  ]),
  ...guardsIn("lib/payouts/lifecycle.ts", gateway, [
    ["Use one approval twice", "requireFresh(reviewed, fingerprintFacts(facts, terms));", ""],
    ["Give up an order whose request may have landed", "openSends === 0", "true"],
  ]),
  ...guardsIn("lib/payouts/orders/transfers.ts", inPayouts("reconcile/unmatched"), [
    ["Pay one account under two names at once", "!strays?.includes(duplicate)"],
  ]),
  ...guardsIn("lib/payouts/lifecycle.ts", inPayouts("reconcile/unmatched"), [
    ["Send again past a payment made by hand", "(await escalateUnmatched(payouts, file, since)).length > 0"],
  ]),
  ...guardsIn("lib/payouts/reconcile/ledger-check.ts", gateway, [
    ["Pay on a ledger that does not verify", "fault?.problem ??", ""],
  ]),
  ...guardsIn("lib/payouts/orders/sending.ts", gateway, [
    ["Send for an escalated invoice", 'incident.state === "open"', "true"],
    ["Send during a halt", "!halted", "true"],
    ["Send an attempt that has been released", 'order.state !== "intent" ||', ""],
  ]),
  ...guardsIn(
    "lib/payouts/orders/statuses.ts",
    [...gateway, ...events],
    [
      [
        "Free the invoice while a transfer reads FAILED",
        'if (status === "CANCELLED") return "dead";',
        'if (status === "CANCELLED" || status === "FAILED") return "dead";',
      ],
      ["Let a read from the same second roll a status back", "rankOf(read.status) < rankOf(held.status)"],
    ],
  ),
  ...guardsIn("lib/payouts/incidents/owner-actions.ts", gateway, [
    ["Release an attempt that could still land", "refuseIfAny(ownerBlockers(file, askedAt).release);", ""],
  ]),
  ...guardsIn("lib/payouts/decide/playbook.ts", commander, [
    [
      "Replace after a code nobody has seen",
      'kind: "unexplained", rule: "FORBIDDEN"',
      'kind: "unexplained", rule: "AUTO"',
    ],
    ["Replace a possible duplicate", 'possible_duplicate: "FORBIDDEN"', 'possible_duplicate: "AUTO"'],
  ]),
  ...guardsIn(
    "lib/payouts/decide/blockers.ts",
    [...commander, ...closer],
    [
      ["Drop the limit on an automatic replacement", "incident.valueMicros > limitMicros"],
      ["Drop the cap on automatic replacements", "automatic >= policy.maxAutoReplacements"],
      ["Take unreadable wallets for full ones", 'return ["The wallet balances could not be read."];', "return [];"],
      ["Convert above the automatic limit", "fundingPlanFor(facts)?.needsOwner"],
      ["Certify inside the hold", "facts.now < endsAt"],
      ["Certify while the supplier disputes it", "disputesReceipt(evidence)"],
    ],
  ),
  ...guardsIn("lib/payouts/decide/evidence.ts", commander, [
    ["Let a later message wash out a warning", "known[name] ||", ""],
  ]),
  ...guardsIn("lib/payouts/decide/funding-plan.ts", treasury, [
    ["Plan to drain a reserve", "held.minor - cost.minor >= floor.minor", "true"],
  ]),
  ...guardsIn("lib/payouts/orders/conversions.ts", treasury, [
    ["Buy more than the shortfall", "formatMoney(quote.buy) !== formatMoney(plan.buy)"],
    ["Book a quote that drains a reserve", "source.held.minor - quote.sell.minor < source.floor.minor"],
    ["Book a quote whose rate has drifted", "hasDrifted(source.cost, quote.sell, facts.policy)"],
    ["Book an old quote", "facts.now - fetchedAt > facts.policy.maxQuoteAgeMs"],
  ]),
  ...guardsIn("lib/payouts/orders/conversion-sync.ts", treasury, [
    ["Adopt a conversion on other terms", "describeLegs(booked) !== describeLegs(legsOf(conversion))"],
    ["Never release a conversion whose quote expired", "askedAt > conversion.quoteExpiresAt + EXPIRY_GRACE_MS"],
  ]),
  ...guardsIn("lib/payouts/reconcile/books.ts", closer, [
    ["Certify without tying a transfer's lines", "transferFaults(transfer, owed, lines)", "[]"],
    ["Certify without tying a conversion", "conversionFaults(conversion, lines)", "[]"],
    ["Certify beside an unmatched transfer", "await findUnmatchedTransfers(payouts, file)", "[]"],
  ]),
  ...guardsIn("lib/payouts/orders/transfer-sync.ts", closer, [
    ["Keep a certificate after a late return", "!turnedUp && !unpaid", "!turnedUp"],
  ]),
  ...guardsIn("lib/payouts/reconcile/write-off.ts", inPayouts("reconcile/write-off"), [
    ["Write off books that tie", "faults.length === 0"],
    ["Write off an invoice that is held or disputed", "...looseEnds(facts),", ""],
  ]),
  ...guardsIn("lib/adapters/airwallex/webhook.ts", events, [
    ["Skip a webhook's signature", "!sameSecret(delivery.signature, signatureOf(secret, delivery))"],
    ["Take a webhook signed long ago", "Math.abs(now - Number(delivery.timestamp)) <= TOLERANCE_MS", "true"],
  ]),
  {
    name: "Take a webhook twice",
    tests: events,
    edits: [
      ["lib/payouts/orders/bank-events.ts", "if (seen)", "if (false)"],
      ["lib/payouts/orders/bank-events.ts", 'isFirst ? outcome : "duplicate"', "outcome"],
    ],
  },
  ...guardsIn(
    "lib/http/server/webhook-listener.ts",
    ["lib/http/server/webhook-listener.test.ts"],
    [
      ["Serve any path on the public listener", 'incoming.url?.split("?")[0] !== WEBHOOK_PATH'],
      ["Take any method on the public listener", 'incoming.method !== "POST"'],
      ["Ignore the source allowlist", "checkSender(runtime, senderOf(incoming));", ""],
    ],
  ),
  ...guardsIn("lib/payouts/agent/toolbox/toolbox.ts", agent, [
    ["Give a triage agent the money tools", 'effect !== "money"', "true"],
    ["Let a scoped run reach other incidents", "(incidentIdIn(input) ?? incidentId) !== incidentId"],
  ]),
  ...guardsIn("lib/payouts/suppliers/drafts/drafts.ts", agent, [
    ["Turn the draft guard off", "...faults,", ""],
    ["Draft a reply that the Commander does not allow", "...(blocked?.reasons ?? []),", ""],
  ]),
  ...guardsIn("lib/payouts/agent/waking.ts", agent, [
    ["Drop the cap on wakes for one incident", "own.length >= perIncident"],
    ["Drop the cap on wakes overall", "recent.length >= overall"],
    ["Wake the agent with nothing to do", "NOTHING_TO_DO.includes(to)"],
  ]),
  ...guardsIn("lib/payouts/agent/runs.ts", agent, [
    ["Run two agents at once", "await leases.claim(tx, 1)", "[await runningRun(tx.sql)]"],
  ]),
  ...guardsIn(
    "lib/payouts/suppliers/inbox/reader.ts",
    [...inPayouts("suppliers/inbox/inbox"), ...agent],
    [["Believe the reader without the keyword check", "...findByKeyword(text),", ""]],
  ),
  ...guardsIn("lib/adapters/models/conversation.ts", agent, [
    [
      "Take the reader's record unchecked",
      "findingsSchema.safeParse(calls.find(({ name }) => name === RECORD)?.input).data",
      "calls[0]?.input",
    ],
  ]),
  ...guardsIn("lib/config/payout-agent.ts", agent, [
    ["Let a public demo spend a model's key", "publicDemo ? undefined :", ""],
  ]),
];
