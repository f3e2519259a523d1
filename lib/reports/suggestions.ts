import { desc, eq, inArray, or, sql } from "drizzle-orm";
import { formatUsd, type Micros, toUsd, usd } from "@/lib/core/money/usd";
import { payments } from "@/lib/db/schema/payments";
import type { Sql } from "@/lib/db/sql";
import { candidateOf } from "@/lib/ladder/candidate";
import type { Code } from "@/lib/ladder/codes";
import { judge } from "@/lib/ladder/judge";
import type { Policy } from "@/lib/ladder/policy";
import { compileRules, type Rules } from "@/lib/ladder/rules";
import { readPayee } from "@/lib/payees/records";
import { codesOf, type Payment } from "@/lib/payments/state/payment";
import { findPayments } from "@/lib/payments/state/rows";
import { applyEdit } from "@/lib/policy/edits";
import { Books } from "./backtest/books";
import { type CheckPrices, routeUnder } from "./backtest/impact";
import { pricingOf, type Tester } from "./backtest/sessions";

const PAYMENTS_SEARCHED = 5000;
const DOUBTED_READ = 200;
const PAYEES_TRIED = 10;
const LEAST_SPARED = 3;
const MOST_SHOWN = 3;
/** A line is drawn above this share of the approved amounts, so that one large payment does not lift it. */
const SHARE_COVERED = 0.8;
const ROUND_LINES = [0.05, 0.1, 0.25, 0.5, 1, 2, 5, 10, 20, 50, 100, 200, 500, 1000].map((line) => usd(line));
const MOST_SMALL_CHANGE = usd(10);

const REFUSALS: Code[] = ["declined", "checker_blocked", "panel_blocked"];
/** The codes that a suggestion can lift. Any other that a payment had is taken to stand. */
const REJUDGED: Code[] = ["new_payee", "above_owner_threshold", "duplicate_charge"];

export interface Suggestion {
  payee: string;
  /** What the owner did. */
  evidence: string;
  /** What the draft changes. */
  change: string;
  /** Of the questions about this payee, how many the draft would not have asked. */
  spared: number;
  policy: Policy;
}

interface Remedy {
  words: string;
  apply(draft: Policy): void;
}

/** The newest payments that reached the owner or that a check refused. */
async function readDoubted(db: Sql): Promise<Payment[]> {
  const { id, seq, decidedTier, code } = payments;
  const recent = db
    .select({ id, seq, decidedTier, code })
    .from(payments)
    .orderBy(desc(seq))
    .limit(PAYMENTS_SEARCHED)
    .as("recent");
  const doubted = await db
    .select({ id: recent.id })
    .from(recent)
    .where(or(eq(recent.decidedTier, 3), inArray(recent.code, [...REFUSALS, "expired"])))
    .orderBy(desc(recent.seq))
    .limit(DOUBTED_READ);
  return findPayments(
    db,
    doubted.map((row) => row.id),
  );
}

/** A decline or a report counts however old it is. A lookalike is flagged until it is approved, so its first payments tell. */
async function hasCleanRecord(db: Sql, payeeGroup: string, doubted: Payment[]): Promise<boolean> {
  const marks: Code[] = [...REFUSALS, "lookalike_payee"];
  if (doubted.flatMap(codesOf).some((code) => marks.includes(code))) return false;
  const [{ trust }, first] = await Promise.all([
    readPayee(db, payeeGroup),
    db
      .select({ codes: sql<string | null>`${payments.details} ->> '$.steps[0].codes'` })
      .from(payments)
      .where(eq(payments.payeeGroup, payeeGroup))
      .orderBy(payments.createdAt)
      .limit(DOUBTED_READ),
  ]);
  return trust.incidents === 0 && !first.some(({ codes }) => codes?.includes("lookalike_payee"));
}

/** Whether these rules pay it without a question, on its recorded verdicts and with no trust earned. */
function paysUnasked(payment: Payment, rules: Rules, prices: CheckPrices): boolean {
  const { id, createdAt, intent, listed, payee } = payment;
  const books = new Books(rules);
  if (listed) books.approved.add({ payee });
  const input = books.input(candidateOf(intent), undefined, [], createdAt);
  const sameCharge = codesOf(payment).includes("duplicate_charge") ? { id, createdAt } : undefined;
  const now = judge({ ...input, facts: { ...input.facts, sameCharge } });
  const { interrupted, paidMicros } = routeUnder(payment, { codes: REJUDGED }, now, { prices }, {});
  return paidMicros > 0 && !interrupted;
}

/** Sets of changes that might spare questions under this line, the narrowest first. */
function remediesFor(payee: string, line: Micros, rules: Rules): Remedy[][] {
  const metered: Remedy = {
    words: "stop calling its repeated charges duplicates",
    apply: (draft) => applyEdit(draft, { kind: "payee", action: "meter", payee }),
  };
  const ownerLine: Remedy = {
    words: `raise your approval threshold, for every payee, to ${formatUsd(line)}`,
    apply: (draft) => void (draft.ownerMinUsd = toUsd(line)),
  };
  const smallChange: Remedy = {
    words: `let payments under ${formatUsd(line)} through unchecked, as small change, to every known payee`,
    // Payees that are not known get no more a day than they had.
    apply: (draft) =>
      void (draft.smallChange = { underUsd: toUsd(line), perDayUsd: draft.smallChange?.perDayUsd ?? 0 }),
  };
  const mayRaiseSmallChange =
    line > (rules.smallChange?.underMicros ?? 0) && line <= Math.min(MOST_SMALL_CHANGE, rules.tier2Micros);
  const lines = [
    ...(line > (rules.ownerMicros ?? Infinity) ? [ownerLine] : []),
    ...(mayRaiseSmallChange ? [smallChange] : []),
  ];
  return [[metered], ...lines.map((remedy) => [remedy]), ...(lines.length > 1 ? [lines] : [])];
}

/** `unsafe` are payments that were doubted with reason, and that the policy in force does not pay unasked. */
function suggestFor(asked: Payment[], unsafe: Payment[], rules: Rules, prices: CheckPrices): Suggestion | undefined {
  const isApproved = ({ details }: Payment): boolean => details.approval !== undefined;
  const stillAsked = asked.filter((payment) => isApproved(payment) && !paysUnasked(payment, rules, prices));
  const typical = stillAsked.toSorted((a, b) => a.amountMicros - b.amountMicros)[
    Math.ceil(stillAsked.length * SHARE_COVERED) - 1
  ];
  const line = typical && ROUND_LINES.find((round) => round > typical.amountMicros);
  if (!typical || !line) return undefined;
  const { payee } = typical;
  const under = asked.filter(({ amountMicros }) => amountMicros < line);
  const evidence = `You approved ${under.filter(isApproved).length} of ${under.length} payments to ${payee} under ${formatUsd(line)}.`;
  // It became known by an approval that the draft may never ask for, so the draft lists it.
  const trust: Remedy = {
    words: `trust ${payee}`,
    apply: (draft) => applyEdit(draft, { kind: "payee", action: "trust", payee }),
  };
  const listing = rules.known.entryFor(candidateOf(typical.intent).payee) ? [] : [trust];

  const tried = remediesFor(payee, line, rules).flatMap((remedies): Suggestion[] => {
    const policy = structuredClone(rules.policy);
    const changes = [...listing, ...remedies];
    for (const { apply } of changes) apply(policy);
    const draft = compileRules(policy, 0);
    const spared = stillAsked.filter((payment) => paysUnasked(payment, draft, prices)).length;
    if (spared < LEAST_SPARED || unsafe.some((payment) => paysUnasked(payment, draft, prices))) return [];
    return [{ payee, evidence, change: changes.map(({ words }) => words).join(", and "), spared, policy }];
  });
  return tried.sort((a, b) => b.spared - a.spared)[0];
}

/** Changes that would have spared the owner questions that they kept approving. It only reads. */
export async function suggestChanges({ db, ports }: Tester, policy: Policy): Promise<Suggestion[]> {
  const rules = compileRules(policy, 0);
  const { prices } = pricingOf(ports);
  const doubted = (await readDoubted(db.read)).filter(({ kind }) => kind === "purchase");
  const byGroup = new Map<string, Payment[]>();
  for (const payment of doubted) byGroup.set(payment.payeeGroup, [...(byGroup.get(payment.payeeGroup) ?? []), payment]);

  const clean: Payment[][] = [];
  const unsafe: Payment[] = [];
  for (const [group, its] of byGroup) {
    if (await hasCleanRecord(db.read, group, its)) clean.push(its);
    else unsafe.push(...its.filter((payment) => !paysUnasked(payment, rules, prices)));
  }
  const byPayee = clean.flatMap((its) =>
    [...new Set(its.map(({ payee }) => payee))].map((id) => its.filter(({ payee }) => payee === id)),
  );
  return byPayee
    .sort((a, b) => b.length - a.length)
    .slice(0, PAYEES_TRIED)
    .flatMap((asked) => suggestFor(asked, unsafe, rules, prices) ?? [])
    .sort((a, b) => b.spared - a.spared)
    .slice(0, MOST_SHOWN);
}
