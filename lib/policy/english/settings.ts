import { BUDGET_PERIODS } from "@/lib/ladder/policy";
import type { Edit } from "@/lib/policy/edits";
import type { SettingPath } from "@/lib/policy/settings";
import { type Clause, type Understood, wholly } from "./clause";

const THE = "(?:(?:the|our|my|an?) )?";
const DOLLARS = "(?:USD|NUM)";
const DURATION = "(?:MINUTES|(?:an?|one|the (?:same|last|past)) (?:hour|day|week))";
const PAYMENTS = "(?:(?:an?|any|all|each|every) )?(?:single )?(?:payments?|anything|everything|spend|amounts?)";
const FROM =
  "(?:(?:(?:that is|that are|that cost|cost|worth|of) )?(?:(?:over|at least|at or over|starting at|from) USD(?: (?:and )?up(?:wards?)?)?|USD (?:or more|(?:and|or) (?:up|over|higher))))";
const LARGE = `${PAYMENTS} ${FROM}`;
const SMALL = `${PAYMENTS} (?:(?:that is|that are|that cost|of) )?(?:under|cheaper than|smaller than) USD`;
const MY_APPROVAL =
  "(?:(?:my|owner|the owner's|human|manual) (?:approval|sign off|ok|okay|permission|passkey|confirmation)|approval(?: from me)?)";
const PANEL = "(?:reppo|the (?:reppo |review )?panel)";
const CHECKER = "(?:serv|the (?:model|task check))";
const EVERY =
  "(?:(?:every|each|per|an?|at the start of (?:every|each|the)) (?:day|week|month)|(?:every|each) monday|daily|weekly|monthly)";
const ALLOWANCE = "(?:(?:total|overall|shared|spend) )?allowance";
const TELL_ME = "(?:(?:alert|tell|warn|notify) me|let me know)";
const WHEN = "(?:if|when|whenever|once)";
const LOW_BALANCE = "low balance(?: (?:alert|warning|threshold))?";

function assigning(name: string, value: string): string {
  return `(?:set |make )?${THE}(?:${name}) (?:(?:to|at|of|is|is now|should be|:) )?${value}`;
}

function reviewedBy(reviewer: string, noun: string): string[] {
  return [
    `(?:send|route|escalate|pass) ${LARGE} (?:to|through) ${reviewer}(?: for (?:a )?(?:review|check))?`,
    `(?:(?:have|let|ask) ${reviewer}(?: to)?|${reviewer}(?: should| must)?) (?:review|check)s? ${LARGE}`,
    `(?:review|check) ${LARGE} with ${reviewer}`,
    `use ${reviewer} (?:for|on) ${LARGE}`,
    `${LARGE} (?:(?:should |must )?go(?:es)? (?:to|through) ${reviewer}|(?:need|require|get) ${noun}|(?:must|should) be (?:reviewed|checked) by ${reviewer})`,
    `require ${noun} (?:for|on) ${LARGE}`,
  ];
}

const SETTERS: [SettingPath, RegExp][] = [
  ["allowanceUsd", wholly(assigning(ALLOWANCE, DOLLARS), `(?:cap|limit) ${THE}${ALLOWANCE} (?:at|to) USD`)],
  [
    "ownerMinUsd",
    wholly(
      assigning("(?:owner approval|owner|approval) threshold", DOLLARS),
      `(?:always )?(?:ask me|ask|check with me|confirm with me|(?:ask for|get|require|need) ${MY_APPROVAL})(?: first)? (?:(?:about|for|on|before|to approve|before (?:you )?(?:pay|make|buy|approving)) ${LARGE}|(?:before (?:you )?(?:pay|spend) )?${FROM})(?: first)?`,
      `(?:i (?:want to|need to|must|will|have to)|i|let me) (?:personally )?(?:approve|review|confirm|sign off on|decide on|decide) ${LARGE}(?: myself)?`,
      `${LARGE} (?:(?:need|require|must have) ${MY_APPROVAL}|(?:must|should|has to|have to|need to) be (?:approved|confirmed) by me|(?:should |must )?(?:go|goes|come|comes) to me)`,
      `(?:send|route|escalate) ${LARGE} to me(?: for approval)?`,
      `(?:always )?(?:ask|check with) me(?: first)? (?:if|when|whenever) (?:it's|(?:it|${PAYMENTS}|the amount) (?:is|cost)) ${FROM}`,
      `never (?:pay|spend|make|approve)(?: ${PAYMENTS})? ${FROM} without (?:${MY_APPROVAL}|asking(?: me)?(?: first)?)`,
    ),
  ],
  [
    "tier2MinUsd",
    wholly(
      assigning("(?:reppo|panel|review|panel review|reppo review) threshold", DOLLARS),
      ...reviewedBy(PANEL, "(?:a )?(?:panel|reppo) review"),
    ),
  ],
  [
    "tier1MinUsd",
    wholly(assigning("(?:serv|task check) threshold", DOLLARS), ...reviewedBy(CHECKER, "(?:a )?(?:task|serv) check")),
  ],
  [
    "duplicateWindowMinutes",
    wholly(
      assigning("duplicate (?:payment |detection )?window", DURATION),
      `(?:flag|catch|look for|watch for|check for|detect) (?:duplicates|(?:duplicate|repeat|repeated) payments) (?:within|in|for|over) (?:the (?:last|past) )?${DURATION}`,
      `(?:treat|count|consider) (?:repeats|(?:the same|identical|repeat|repeated) payments?) within ${DURATION} (?:as )?(?:a duplicate|duplicates)`,
      `use an? ${DURATION} duplicate window`,
    ),
  ],
  [
    "smallChange.underUsd",
    wholly(
      assigning("small change(?: (?:limit|threshold))?", DOLLARS),
      `(?:never|no need to) (?:ask|bother|interrupt|check with) me (?:about|for|with|on) ${SMALL}`,
      `stop (?:asking|bothering) me (?:about|for|with) ${SMALL}`,
      `(?:auto ?approve|automatically approve|never check|skip (?:the )?checks (?:for|on)) ${SMALL}`,
      `let ${SMALL} (?:go )?through(?: without asking(?: me)?)?`,
      `(?:just |may )?(?:approve|pay|allow) ${SMALL} (?:automatically|without asking(?: me)?)`,
      `${SMALL} (?:(?:never need|do not need|need no) (?:${MY_APPROVAL}|(?:a )?checks?)|(?:is|are) (?:small change|fine|ok|okay))`,
    ),
  ],
  [
    "smallChange.perDayUsd",
    wholly(
      "(?:(?:cap|limit) small change|small change is (?:capped|limited)) (?:at|to) USD (?:a|per) day",
      "(?:allow|spend) at most USD (?:a|per) day (?:in|of|on) small change",
    ),
  ],
  [
    "lowBalanceUsd",
    wholly(
      assigning(LOW_BALANCE, DOLLARS),
      `${TELL_ME} ${WHEN} ${THE}(?:wallet|balance|wallet balance|wallet's balance) (?:is|falls|drops|goes|gets|holds|has) under USD`,
    ),
  ],
  ["flagFloorUsd", wholly(assigning("flag floor", DOLLARS))],
  [
    "checkBudgetUsdPerDay",
    wholly(
      assigning("(?:daily )?check budget", `${DOLLARS}(?: (?:a|per) day)?`),
      "(?:spend at most|never spend over) USD (?:(?:a|per) day on checks|on checks (?:a|per) day)",
    ),
  ],
  [
    "approvalTtlMinutes",
    wholly(
      assigning("approval (?:time limit|timeout|window)", DURATION),
      `approvals?(?: requests?)? (?:should )?expires? (?:after|in) ${DURATION}`,
      `(?:give me|wait) ${DURATION} (?:to (?:approve|answer|decide)(?: a payment)?|for ${MY_APPROVAL})`,
    ),
  ],
  [
    "maxWaitingPerAgent",
    wholly(
      assigning("waiting limit", "NUM"),
      "(?:may have|allow) at most NUM payments waiting(?: for me| for approval)?(?: per WHO)?",
    ),
  ],
  [
    "autoPause.blocksPerHour",
    wholly("pause WHO after NUM (?:blocks|blocked payments) (?:in an|in one|an|per|within an) hour"),
  ],
  ["payouts.allowanceUsd", wholly(assigning("(?:payouts?|invoice) allowance", DOLLARS))],
  [
    "payouts.perInvoiceCapUsd",
    wholly(
      assigning("(?:per )?invoice (?:cap|limit)", DOLLARS),
      "(?:cap|limit) supplier invoices (?:at|to) USD(?: each)?",
      "(?:never pay (?:a|any)|no) supplier invoice over USD",
    ),
  ],
];

const NEW_VENDOR = "(?:an? |any |all |each |every )?new (?:vendor|service)s?";
const ASKS_ABOUT_NEW_PAYEES = wholly(
  `(?:always )?(?:ask(?: me)?|check with me|confirm with me|(?:ask for|get|require) ${MY_APPROVAL})(?: first)? (?:about|for|before|before (?:you )?(?:pay|buy from|using|use)|(?:about|for|before) ${PAYMENTS} to) ${NEW_VENDOR}(?: first)?`,
  `(?:${PAYMENTS} to )?${NEW_VENDOR} (?:always )?(?:need|require) ${MY_APPROVAL}`,
  "(?:always )?(?:ask|check with) me (?:before )?the first time (?:you|WHO) (?:pay|use|buy from) (?:an?|any|each) (?:new )?(?:vendor|service)",
  `(?:i (?:want to|need to|must)|let me) approve ${NEW_VENDOR}(?: first| myself)?`,
  `never pay ${NEW_VENDOR} without (?:${MY_APPROVAL}|asking(?: me)?(?: first)?)`,
);

const ASK_IF = "(?:ask|check with) me(?: first)? (?:if|when|whenever|once|before)";
const PAST = "(?:(?:go|goes|is|get) over|exceed|pass(?:es)?)";
const ON_NEW_VENDORS = "(?: (?:on|to) new vendors)?";
const ASKS_PAST_BUDGET = wholly(
  `${ASK_IF} (?:(?:WHO|you) (?:spend over|${PAST})|(?:total )?spend${ON_NEW_VENDORS} ${PAST}|spend over) USD (?:in )?(?:an?|per|one) (?:hour|day|week|month)${ON_NEW_VENDORS}`,
  `${ASK_IF} (?:total )?(?:hourly|daily|weekly|monthly) spend${ON_NEW_VENDORS} ${PAST} USD`,
);

/** "Ask me if we spend more than $30 a day." */
function askingBudget({ text, who, agents, quantity }: Clause): Understood {
  if (quantity === undefined || !ASKS_PAST_BUDGET.test(text)) return undefined;
  if (who === "agents") return { reason: 'Say "each agent" or "all agents together".' };
  const per = BUDGET_PERIODS.find((period) => text.includes(period)) ?? "day";
  const payee = text.includes("new vendors") ? "unlisted" : null;
  const spenders = who === "named" ? agents : [who === "each" ? "*" : null];
  return spenders.map((agent) => ({ kind: "asking_budget", agent, payee, per, maxUsd: quantity }));
}

const UNEXPLAINED = `(?:${WHEN} (?:any )?(?:money|funds) leaves?(?: ${THE}wallet)? (?:without a|with no) receipt|(?:on|after|for|about|${WHEN} there is) (?:an |any )?unexplained transfers?)`;
const HALT = "(?:halt|stop|freeze)(?: (?:everything|all payments|tripwire))?";
const HALTS = wholly(`${HALT} ${UNEXPLAINED}`, `${UNEXPLAINED} ${HALT}`);
const ONLY_ALERTS = wholly(`(?:(?:only|just) ${TELL_ME}|never ${HALT}) ${UNEXPLAINED}`);

const REMOVERS: [SettingPath, RegExp][] = [
  ["lowBalanceUsd", wholly(`(?:remove|turn off|switch off|disable) ${THE}${LOW_BALANCE}s?`)],
  ["smallChange.underUsd", wholly("(?:remove|turn off|switch off|disable) small change")],
  ["ownerMinUsd", wholly(`(?:remove|drop|clear|turn off) ${THE}(?:owner approval|owner|approval) threshold`)],
  ["autoPause.blocksPerHour", wholly("(?:turn off|switch off|disable) auto ?pause", "(?:turn|switch) auto ?pause off")],
];

const RESETS = wholly(
  `(?:reset|renew|refill|refresh) ${THE}${ALLOWANCE} (?:one payment )?${EVERY}`,
  `(?:make |have )?${THE}${ALLOWANCE} (?:should |must )?(?:reset|renews?|refills?|starts? over) (?:one payment )?${EVERY}`,
  `make ${THE}${ALLOWANCE} (?:daily|weekly|monthly)`,
);
const NEVER_RESETS = wholly(
  `(?:never reset|stop resetting) ${THE}${ALLOWANCE}`,
  `${THE}${ALLOWANCE} (?:(?:should|must|does) )?(?:never|not) reset`,
);
const RENEWING_ALLOWANCE = wholly(
  assigning(ALLOWANCE, `USD ${EVERY}`),
  assigning("(?:daily|weekly|monthly) allowance", DOLLARS),
);

/** It says two things: ask from the amount up, and leave what is under it alone. */
const ONLY_ASKS = wholly(
  `(?:only (?:ask|check with) me|(?:ask|check with) me only) (?:(?:about|for|on|before (?:you )?(?:pay|spend))(?: ${PAYMENTS})? |${WHEN} (?:it's|(?:it|${PAYMENTS}) (?:is|cost)) )?${FROM}`,
);

const setTo = (setting: SettingPath, value: number | null): Edit => ({ kind: "set", setting, value });

function resetEdit(text: string): Edit {
  if (/\bweek|monday/.test(text)) return { kind: "reset_period", period: "weekly" };
  return { kind: "reset_period", period: /\bmonth/.test(text) ? "monthly" : "daily" };
}

function spokenMinutes(text: string): number {
  return /\bweek\b/.test(text) ? 10_080 : /\bday\b/.test(text) ? 1440 : 60;
}

/** The values that hold for the whole policy. */
export function readSettingClause(clause: Clause): Understood {
  const { text, who, quantity } = clause;
  const asking = askingBudget(clause);
  if (asking) return asking;
  const setting = SETTERS.find(([, pattern]) => pattern.test(text))?.[0];
  if (who === "named")
    return setting && { reason: "That setting is the same for all agents, so it cannot be set for one." };
  if (setting) return [setTo(setting, quantity ?? spokenMinutes(text))];
  if (quantity !== undefined && ONLY_ASKS.test(text))
    return [setTo("ownerMinUsd", quantity), setTo("smallChange.underUsd", quantity)];
  const removed = REMOVERS.find(([, pattern]) => pattern.test(text))?.[0];
  if (removed) return [setTo(removed, null)];
  if (ASKS_ABOUT_NEW_PAYEES.test(text)) return [{ kind: "ask_new_payees" }];
  if (HALTS.test(text) || ONLY_ALERTS.test(text)) return [{ kind: "unexplained_transfer", halts: HALTS.test(text) }];
  if (NEVER_RESETS.test(text)) return [{ kind: "reset_period", period: "never" }];
  if (RESETS.test(text)) return [resetEdit(text)];
  if (quantity === undefined || !RENEWING_ALLOWANCE.test(text)) return undefined;
  return [setTo("allowanceUsd", quantity), resetEdit(text)];
}
