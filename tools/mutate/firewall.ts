import { guardsIn, type Mutation } from "./mutation";

const [submit, settle, start, quote, split] = ["submit", "settle", "start", "quote", "split-review"].map((name) => [
  `lib/payments/phases/${name}.test.ts`,
]) as [string[], string[], string[], string[], string[]];
const climb = ["lib/payments/lifecycle.test.ts"];
const attacks = ["tools/redteam/firewall.test.ts"];
const quorum = ["lib/http/routes/quorum.test.ts"];
const passkeys = ["lib/http/routes/passkeys.test.ts"];
const sessions = ["lib/http/routes/session.test.ts"];
const verify = ["lib/reports/verify.test.ts"];

export const FIREWALL: Mutation[] = [
  ...guardsIn(
    "lib/db/write-queue.ts",
    ["lib/db/write-queue.test.ts"],
    [["Keep what a failed job wrote", '"ROLLBACK TO job"', '"SELECT 1"']],
  ),
  ...guardsIn(
    "lib/db/remote-connection.ts",
    ["lib/db/remote-connection.test.ts"],
    [
      ["Take a commit that never arrived as made", "!(await this.didCommit())"],
      ["Take a commit whose reply was lost as not made", "found?.rows.length === 1"],
    ],
  ),
  ...guardsIn(
    "lib/db/migrate.ts",
    ["lib/db/remote-connection.test.ts"],
    [["Migrate another program's database", "!isOurs"]],
  ),
  ...guardsIn(
    "lib/db/commit-store.ts",
    ["lib/db/commit-store.test.ts"],
    [["Keep what a failed job added to a total", 'outcome === "rolled_back"']],
  ),
  ...guardsIn(
    "lib/db/local-connection.ts",
    ["lib/db/write-queue.test.ts"],
    [["Acknowledge writes to a deleted file", "?.ino !== ino", "?.ino === -1"]],
  ),
  ...guardsIn("lib/payments/phases/submit.ts", submit, [
    [
      "Answer a reused request key for another purchase",
      "purchaseFingerprint(byKey.intent) === purchaseFingerprint(asked)",
      "true",
    ],
    ["Accept one invoice under two keys", "invoiceKeyOf(candidate) ?? null", "null"],
    ["Forget a request key", "intent.requestKey ?? null", "null"],
  ]),
  ...guardsIn(
    "lib/payments/state/save.ts",
    [...submit, ...settle],
    [
      ["Reserve nothing against the limits", "after.countedMicros === was", "true"],
      ["Let a worker write after losing its lease", "!written"],
    ],
  ),
  ...guardsIn(
    "lib/payments/lifecycle.ts",
    [...submit, ...climb, ...start, ...settle],
    [
      ["Drop the rate limit", "await spendAttempt(tx, requestsOf(engine, agentId));", "void 0;"],
      ["Keep a request key after a halt", "freesRequestKey(code)"],
      ["Keep the reserve of a blocked payment", "countedMicros: 0,", ""],
      [
        "Buy a check during a halt",
        "if (await haltWithin(engine, work.tx)) return parked(withDetails(payment, { check: undefined }));",
        "",
      ],
      [
        "Pay during a halt",
        "const objections = objectionsNow(input, payment);",
        'const objections = objectionsNow(input, payment).filter(({ code }) => code !== "halted");',
      ],
      ["Resend on a rail where that is not safe", "?.resendIsSafe", ""],
      ["Resend during a halt", "objections.length === 0", "true"],
      ["Drop a stalled worker's proof of payment", 'outcome.state !== "paid"', "true"],
    ],
  ),
  ...guardsIn(
    "lib/payments/phases/paid-check.ts",
    [...climb, ...start],
    [
      ["Pass a payment whose check failed", 'outcome: "escalate"', 'outcome: "pass"'],
      ["Buy checks past the day's budget", "spent + costMicros <= budget", "true"],
    ],
  ),
  ...guardsIn("lib/payments/phases/paid-check.ts", climb, [
    ["Accept a verdict after its deadline", "engine.clock.now() - startedAt > panel.deadlineMs"],
  ]),
  ...guardsIn("lib/payments/state/payment.ts", climb, [
    ["Let a lower rung pass what is the owner's", 'effectOf(code) === "owner"'],
  ]),
  ...guardsIn("lib/payments/phases/owner.ts", climb, [
    ["Let an agent bury the owner", "waiting >= policy.maxWaitingPerAgent"],
  ]),
  ...guardsIn("lib/payments/phases/trust.ts", climb, [
    ["Earn trust with cents", "!earnsTrust(await engine.rules.within(tx), priceOf(payment))"],
  ]),
  ...guardsIn("lib/payments/phases/split-review.ts", split, [
    ["Free the other parts of a declined split", "!SHARED_ENDINGS.includes(lead.code)", "true"],
    [
      "Wave every waiting part through after one pass",
      "const split = splitPayment(atQuotedPrice(input, payment.details.quote));",
      "const split: never[] = [];",
    ],
  ]),
  ...guardsIn("lib/payments/phases/quote.ts", quote, [
    ["Pay a price above the amount", "...priceAboveAmount(input, quote.priceMicros),", ""],
    ["Let a padded amount hide a duplicate", "...duplicateCharge(input, quote.priceMicros, earlier),", ""],
    ["Count a directory's outage as a listing", 'listing.state === "listed"', 'listing.state !== "not_listed"'],
  ]),
  ...guardsIn(
    "lib/payments/phases/start.ts",
    [...start, ...quote],
    [
      ["Skip the rules at the moment of paying", "...standingFindings(reserved),", "...input.facts.circumstances,"],
      [
        "Skip the wallet check at the moment of paying",
        "...walletFindings(reserved, details.quote?.payTo ?? [])",
        "...[]",
      ],
    ],
  ),
  ...guardsIn("lib/payments/phases/settle.ts", settle, [
    [
      "Free the reserve of an unknown payment",
      "return { ...booked, decidedAt",
      "return { ...booked, countedMicros: 0, decidedAt",
    ],
    ["Ignore an overcharge", "countedMicros > priceOf(payment)"],
    ["Ignore late proof of payment", 'case "not_paid": return state === "paid";', 'case "not_paid": return false;'],
  ]),
  ...guardsIn(
    "lib/payments/actions.ts",
    [...climb, ...settle],
    [
      ["Approve terms other than those shown", "reply.terms !== approvalTerms(payment)"],
      ["Approve after the time is up", "now >= payment.details.asking.expiresAt"],
      [
        "Cancel a payment that has been paid",
        'payment.status !== "pending_network" && payment.status !== "pending_human"',
      ],
      ["Mark not paid what could still land", "if (now < mayLandUntil)", "if (false)"],
      ["Ask again by paying during a halt", "BARS_RESEND.includes(code)"],
    ],
  ),
  ...guardsIn("lib/payments/state/rows.ts", climb, [
    ["Give an agent another's payment", "sameAgent(payment.agentId, agentId)", "true"],
  ]),
  ...guardsIn("lib/safety/halt.ts", start, [
    ["Ignore the halt file when paying", "storedHalt(tx.sql))) ?? readHaltFile(haltFile)", "storedHalt(tx.sql)))"],
  ]),
  ...guardsIn("lib/ledger/verify.ts", verify, [
    ["Stop checking each event's hash", "hashEvent(ledger.key, previousHash, event) === event.hash", "true"],
    ["Stop comparing a row with its event", "digest === digestRow(table, stored)", "true"],
    ["Stop noticing a deleted row", "yield* await missingRows(db, table, baseline, range);", ""],
  ]),
  ...guardsIn("lib/ledger/anchor.ts", verify, [["Stop noticing a cut tail", "event?.hash === kept.hash", "true"]]),
  ...guardsIn(
    "lib/http/route.ts",
    ["lib/http/route.test.ts", ...attacks],
    [
      ["Answer the open demo under any host name", "checkHost(request.headers, runtime.config);", ""],
      ["Take writes from another site", "checkSameSite(request.headers, runtime.config);", ""],
      ["Loosen control without the passkey", "!loosens || loosens.when?.(input) === false", "true"],
      ["Take a passkey's answer after the terms have changed", "query, body, terms } };", "query, body } };"],
    ],
  ),
  ...guardsIn(
    "lib/http/guards/identify.ts",
    ["lib/http/route.test.ts", ...attacks],
    [
      ["Let an agent act as the owner", 'caller.role === "agent" && access !== "agent"'],
      ["Let a viewer write", "if (actsAs(caller, role)) return;", "return;"],
    ],
  ),
  ...guardsIn(
    "lib/identity/agent-keys.ts",
    ["lib/http/routes/agents.test.ts"],
    [["Accept a revoked key", "row && row.revokedAt !== null"]],
  ),
  ...guardsIn("lib/identity/challenges.ts", passkeys, [
    ["Take a passkey's answer twice", "rowsAffected === 1", "true"],
    ["Take a passkey's answer for other terms", "[challenge, action, binding]", "[challenge, action]"],
  ]),
  ...guardsIn("lib/approvals/passkey.ts", passkeys, [
    ["Take a passkey's answer with a wrong signature", "!verified"],
    ["Take a passkey that was not unlocked", "requireUserVerification: true", "requireUserVerification: false"],
  ]),
  ...guardsIn("lib/approvals/quorum.ts", quorum, [
    ["Count one person twice", "standing.set(given.personId, given)", "standing.set(String(standing.size), given)"],
    ["Count the owner token toward a quorum", 'how !== "passkey"'],
  ]),
  ...guardsIn("lib/payments/phases/start.ts", quorum, [
    ["Pay without the quorum", "(approval?.people ?? 0) >= Number(evidence?.count)", "true"],
  ]),
  ...guardsIn("lib/identity/sessions.ts", sessions, [
    ["Keep a session past its end", "row.expiresAt > gate.clock.now()", "true"],
    ["Keep a session after the token has changed", "[role, nonce, token]", "[role, nonce]"],
  ]),
  ...guardsIn("lib/identity/guesses.ts", sessions, [
    ["Let tokens be guessed without limit", "await spendAttempt(tx, rule);", ""],
    ["Let agents' wrong keys lock the owner out", "${entrance} ${address}", "${address}"],
  ]),
  ...guardsIn(
    "lib/ladder/limits.ts",
    ["lib/identity/agent-match.test.ts"],
    [["Give each spelling of an agent its own counter", "foldAgentId(agent)", "agent"]],
  ),
  ...guardsIn(
    "lib/http/guards/client-address.ts",
    ["lib/http/guards/client-address.test.ts"],
    [["Believe the address a client claims", ".slice(-trusted)", ""]],
  ),
  ...guardsIn("lib/http/body.ts", ["lib/http/body.test.ts"], [["Take a body of any size", "bytes.length > maxBytes"]]),
  ...guardsIn(
    "lib/policy/previews.ts",
    ["lib/http/routes/policy.test.ts"],
    [["Apply a stale preview", "current.version === baseVersion", "true"]],
  ),
  ...guardsIn(
    "lib/adapters/merchants/address-guard.ts",
    ["lib/adapters/x402/offers/price-check.test.ts"],
    [["Call a merchant whose name leads to a private address", "!mayBePrivate(hostname) &&", "false &&"]],
  ),
  ...guardsIn("lib/adapters/kite/execute-request.ts", attacks, [
    ["Hand kpass a value that reads as a flag", 'value.startsWith("-")'],
  ]),
  ...guardsIn("lib/reports/csv.ts", ["lib/reports/csv.test.ts"], [["Export a formula", "FORMULA.test(value)"]]),
  ...guardsIn(
    "lib/payments/receipts/responses.ts",
    ["lib/payments/phases/quote.test.ts"],
    [["Hand the agent instructions from what it bought", 'response, "sanitized"))', 'response, "original"))']],
  ),
  ...guardsIn(
    "lib/adapters/models/checks/payment-brief.ts",
    ["lib/adapters/models/checks/payment-brief.test.ts"],
    [["Let vendor text close its fence", '.replace(/[<＜﹤]/g, "‹") .replace(/[>＞﹥]/g, "›")', ""]],
  ),
  ...guardsIn(
    "lib/adapters/notify/chat-text.ts",
    ["lib/adapters/notify/webhook.test.ts"],
    [["Let a vendor mention people in an alert", '.replaceAll("@", "(at)")', ""]],
  ),
  ...guardsIn("lib/runtime/runtime.ts", attacks, [
    ["Run mocks in live mode", "config.live ? {} : mockPorts(store.clock)", "mockPorts()"],
  ]),
];
