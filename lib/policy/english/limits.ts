import type { Budget } from "@/lib/ladder/policy";
import type { Edit } from "@/lib/policy/edits";
import { type Clause, MODAL, type Understood, wholly } from "./clause";

/** A ceiling on spending, in the parts that English lets come in any order. */
export interface Limit {
  clause: Clause;
  /** Null lifts the limit. */
  amount: number | null;
  counts: boolean;
  span?: Budget["per"] | "payment";
  target?: "named" | "each" | "a new one" | "new ones";
  /** "each" or "in total": how the limit is shared. */
  sharing?: "each" | "total";
}

const PERIOD =
  /\b(?:(?:per|each|an?|every|in (?:an?|any|one)(?: one| single| given)?) (?:calendar )?(hour|day|week|month)|(hour|dai|week|month)ly)\b/;
const PER_PAYMENT =
  /\b(?:(?:per|(?:on|for|in) (?:each|every|any|a|one)) (?:one |single |individual )?(?:payment|call|request|order)|at a time|at once|in one go|each time)\b/;
const TO = "(?:\\b(?:to|on|with|at|for|from) )?";
const TARGETS: [RegExp, Limit["target"]][] = [
  [new RegExp(`${TO}\\bPAYEE(?:'s)?`), "named"],
  [new RegExp(`${TO}\\b(?:all )?(?:the )?new vendors\\b`), "new ones"],
  [new RegExp(`${TO}\\b(?:(?:an?|any|each|every|per) (?:one |single )?)?new vendor\\b`), "a new one"],
  [new RegExp(`${TO}\\b(?:a single|one|(?:any|each|every|per)(?: one| single)?) vendor\\b`), "each"],
];
const WHO = /(?:\b(?:for|by|from|per|of|on|across) )?\bWHO(?:'s?)?/;
const TOTAL = /\b(?:in total|in all|total|overall|altogether|combined|together|between them)\b/;
const EACH = /(?<=USD|payments|times|may) (?:each|apiece)\b/;

const AMOUNT = "(?:USD|NUM (?:payments?|times|calls|requests)|one payment)";
const PAYMENTS =
  "(?:(?:a|any|all|each|every|the) )?(?:single |one |individual )?(?:payments?|spend|anything|everything)";
const SPEND = "(?:pay|spend|make|send|allow|get|receive|be paid)";
const CAP =
  "(?:(?:the|an?|our|my) )?(?:(?:spend|payment|max) )?(?:cap|limit|budget|allowance|ceiling|max(?: payment| spend)?(?: size| amount)?)(?: (?:on|for) (?:payments|spend))?";

const CEILING = wholly(
  // "Approve payments up to $5" alone may mean without asking, so only its forbidding forms are caps.
  `never (?:${SPEND}|approve)(?: ${PAYMENTS})?(?: of| that cost)? over ${AMOUNT}`,
  `only approve payments(?: of)? (?:at most|under) USD`,
  `never buy anything (?:that cost )?over USD`,
  `never (?:exceed|go over) ${AMOUNT}`,
  `(?:${MODAL} )?(?:only )?${SPEND}(?: payments(?: of)?)? (?:at most|only|under|max) ${AMOUNT}`,
  `(?:may (?:only )?|only )${SPEND} ${AMOUNT}`,
  `(?:may )?${SPEND} ${AMOUNT} (?:at most|max|or less)`,
  `no ${PAYMENTS} (?:(?:of )?over|${MODAL} (?:ever )?(?:be over|go over|cost over|exceed)) USD`,
  `nothing over USD`,
  `${PAYMENTS} over USD (?:(?:is|are) (?:not allowed|not permitted|blocked|forbidden)|${MODAL} be (?:blocked|rejected|refused))`,
  `${PAYMENTS} ${MODAL} be USD (?:or less|or under|at most)`,
  `the most (?:${PAYMENTS} )?${MODAL} (?:be|cost|${SPEND}) is USD`,
  `(?:${PAYMENTS} )?${MODAL} (?:(?:not|never) (?:be over|go over|exceed|get over|receive over|be paid over)|(?:be|stay) (?:at most|under)) ${AMOUNT}`,
  `(?:cap|limit|restrict|hold|keep)(?: ${PAYMENTS})? (?:at|to|under|at most|to at most) ${AMOUNT}`,
  `(?:${PAYMENTS} )?(?:is|are|${MODAL} be) (?:capped|limited|restricted) (?:at|to) ${AMOUNT}`,
  `(?:block|reject|refuse|deny|decline|stop) ${PAYMENTS} (?:over|that exceed|exceed) USD`,
  `(?:set |make |add |give |has |have |get )?${CAP} (?:(?:is|is now|to|at|of|should be|:) )?${AMOUNT}`,
  `(?:set|add|give|has|have|get) (?:an? )?${AMOUNT} ${CAP}`,
  `(?:give|get|allow|may|budget) (?:at most )?${AMOUNT}(?: to spend)?`,
  `(?:at most|max|only) ${AMOUNT}`,
  `${AMOUNT} (?:at most|max|${CAP})`,
);
const LIFTED = wholly(`(?:remove|drop|lift|delete|clear|get rid of) ${CAP}`);
const FURTHER_AMOUNT = wholly(`(?:at most |over )?${AMOUNT}`);
const ONE_PAYMENT =
  /\b(?:single|individual|(?<!one |NUM )payment(?! (?:cap|limit|budget))|anything|everything|nothing)\b/;

/** Lifts out the phrases that say whose, to whom and over what time, and returns the bare statement that is left. */
function takeApart(clause: Clause): Omit<Limit, "amount" | "counts"> & { rest: string; clash: boolean } {
  let rest = clause.text;
  const take = (pattern: RegExp): RegExpExecArray | null => {
    const found = pattern.exec(rest);
    rest = rest.replace(pattern, "").replace(/ +/g, " ").trim();
    return found;
  };
  const period = take(PERIOD);
  const per = (period?.[1] ?? period?.[2]?.replace("dai", "day")) as Budget["per"] | undefined;
  const perPayment = take(PER_PAYMENT) !== null;
  const target = TARGETS.find(([pattern]) => take(pattern))?.[1];
  take(WHO);
  const sharing = take(TOTAL) ? "total" : take(EACH) ? "each" : undefined;
  const clash = per !== undefined && (perPayment || ONE_PAYMENT.test(rest));
  return { clause, rest, clash, target, sharing, span: per ?? (perPayment ? "payment" : undefined) };
}

/** `earlier` lets "… and $50 a week" carry on from the limit before it. */
export function readLimit(clause: Clause, earlier?: Limit): Limit | undefined {
  const { rest, clash, ...parts } = takeApart(clause);
  if (clash) return undefined;
  const counts = !rest.includes("USD");
  const amount = clause.quantity ?? 1;
  const bare = parts.span !== undefined && !parts.target && clause.who === "nobody";
  if (earlier && bare && FURTHER_AMOUNT.test(rest)) return { ...earlier, amount, counts, span: parts.span };

  // "Pay at most $5 to each vendor" may mean at a time or ever.
  const totals = parts.sharing === "total" || /\b(?:each|every|per|one|single) vendor\b/.test(clause.text);
  const speaksOfOne = /\b(?:pay|payments?|paid|anything|everything|nothing)\b/.test(rest) && !totals;
  const span = parts.span ?? (speaksOfOne ? "payment" : undefined);
  if (LIFTED.test(rest)) return { ...parts, span, amount: null, counts: false };
  return CEILING.test(rest) ? { ...parts, span, amount, counts } : undefined;
}

function budgetEdits({ clause, amount, counts, target, sharing }: Limit, per: Budget["per"]): Understood {
  if (target === "a new one") {
    return {
      reason:
        'A budget covers all new payees together, not each one. Say "new vendors", as in "Spend at most $10 a day on new vendors".',
    };
  }
  if (clause.who === "agents" && !sharing) return { reason: 'Say "each agent" or "all agents together".' };
  if ((clause.agents.length > 1 || clause.payees.length > 1) && sharing !== "each") {
    return {
      reason: 'A budget cannot be shared by a list of agents or payees. Add "each", or write one sentence for each.',
    };
  }
  if (target === "new ones" && sharing === "each")
    return { reason: "A budget covers all new payees together, not each one." };
  const separately = clause.who === "each" || (clause.who === "agents" && sharing === "each");
  const agents = clause.who === "named" ? clause.agents : [separately ? "*" : null];
  const payees = target === "named" ? clause.payees : [target === "each" ? "*" : target ? "unlisted" : null];
  const limits = { maxUsd: counts ? null : amount, maxCount: counts ? amount : null };
  return agents.flatMap((agent) => payees.map((payee): Edit => ({ kind: "budget", agent, payee, per, ...limits })));
}

const NEEDS_SPAN = 'Say over what the limit applies: "per payment", or per hour, day, week or month.';

export function limitEdits(limit: Limit): Understood {
  const { clause, amount: value, span, target, sharing } = limit;
  if (span !== undefined && span !== "payment") return budgetEdits(limit, span);
  if (limit.counts) return { reason: "A number of payments needs a period: per hour, day, week or month." };
  const named = clause.who === "named";
  if (sharing === "total") {
    const everyone = !named && clause.who !== "each" && !target && span === undefined;
    return everyone ? [{ kind: "set", setting: "allowanceUsd", value }] : { reason: NEEDS_SPAN };
  }
  if (target === "a new one" || target === "new ones") {
    if (named)
      return {
        reason:
          "The cap on new payees is the same for all agents. An agent can have a budget for them, per day or week.",
      };
    // "Spend at most $10 on new vendors" is a total, which a cap on each payment would not keep.
    if (span === undefined && /\b(?:spend|budget|allowance)\b/.test(clause.text)) return { reason: NEEDS_SPAN };
    return [{ kind: "set", setting: "newPayeeCapUsd", value }];
  }
  if (target === "named")
    return { reason: "One payee cannot have its own per-payment cap. Give it a budget per hour, day, week or month." };
  if (span === undefined && !(named && value === null && /\bcap\b/.test(clause.text))) return { reason: NEEDS_SPAN };
  if (named) return clause.agents.map((agent) => ({ kind: "agent_cap", agent, maxUsd: value }));
  return [{ kind: "set", setting: "perPaymentCapUsd", value }];
}
