import type { Edit } from "@/lib/policy/edits";
import { agentStem, plainWords } from "@/lib/policy/names";
import { SETTINGS } from "@/lib/policy/settings";
import { parsePayee } from "@/lib/screening/payee";
import { FOREIGN_MONEY } from "./quantities";
import { type Slotted, valuesIn } from "./slots";

const LIFTS =
  /\b(?:remove|drop|lift|delete|clear|rid|off|disable|no|not|never|stop|without|unlimited|any|anything|again|unblock|unban|allow|let|may|can)\b|n t\b/;
const FORBIDS = /\b(?:no|not|never|nothing|block|only|stop|ban|bar|cannot|forbid|refuse)\b|n t\b/;
const ASKS = /\b(?:ask|check|confirm|approv)/;
const UNEXPLAINED = /\b(?:receipt|unexplained|transfer|wallet)/;
const ONLY_ALERTS = /\b(?:only|just|not|never|without halting)\b|n t\b/;
const EVERYONE =
  /\b(?:each|every|any|all|no|per|an) (?:\w+ )?agents?\b|\b(?:all|every) (?:payment|purchase)s?\b|\b(?:agents|nobody|no one|anyone|anybody|everyone|we)\b/;
const PERIOD_WORDS = { hour: /hour/, day: /day|daily|24 h/, week: /week|monday|7 days/, month: /month/ };
const RESET_WORDS = { never: FORBIDS, daily: PERIOD_WORDS.day, weekly: PERIOD_WORDS.week, monthly: PERIOD_WORDS.month };
/** Numbers that English can say without a numeral. */
const UNSPOKEN: [RegExp, number][] = [
  [FORBIDS, 0],
  [/\b(?:once|one|single)\b/, 1],
  [/\btwice\b/, 2],
];
const UNSPOKEN_MINUTES: [RegExp, number][] = [
  [/\bhalf an hour\b/, 30],
  [/\bhour\b/, 60],
  [/\bday\b/, 1440],
  [/\bweek\b/, 10_080],
];

function amountsOf(edit: Edit): (number | null)[] {
  if (edit.kind === "set") return [edit.value];
  if (edit.kind === "approvals") return [edit.fromUsd, edit.count];
  if (edit.kind === "agent_cap" || edit.kind === "asking_budget") return [edit.maxUsd];
  if (edit.kind !== "budget") return [];
  const limits = [edit.maxUsd, edit.maxCount].filter((limit) => limit !== null);
  return limits.length > 0 ? limits : [null];
}

function amountProblem(edit: Edit, sentence: string, slotted: Slotted): string | undefined {
  const words = plainWords(sentence);
  const timed = edit.kind === "set" && SETTINGS[edit.setting].unit === "minutes";
  const stated = [
    ...(timed ? valuesIn(slotted, "MINUTES") : valuesIn(slotted, "USD")),
    ...valuesIn(slotted, "NUM"),
    ...(timed ? UNSPOKEN_MINUTES : UNSPOKEN).filter(([pattern]) => pattern.test(words)).map(([, value]) => value),
  ];
  for (const amount of amountsOf(edit)) {
    if (amount === null && !LIFTS.test(words)) return "the removal of a limit";
    if (amount !== null && (!stated.includes(amount) || FOREIGN_MONEY.test(sentence))) return `the amount ${amount}`;
  }
  return undefined;
}

function namesPayee(slotted: Slotted, payee: string): boolean {
  return valuesIn(slotted, "PAYEE").some((text) => {
    const parsed = parsePayee(String(text), "any");
    return "payee" in parsed && parsed.payee.id === payee;
  });
}

/**
 * What an edit holds that its sentence does not: a model may propose a rule nobody asked for, but it cannot make
 * the owner's words contain the amount, payee or agent. Expects real agents and canonical payees.
 */
export function inventionIn(edit: Edit, sentence: string, slotted: Slotted): string | undefined {
  const words = plainWords(sentence);
  const says = (phrase: string): boolean => ` ${words} `.includes(` ${phrase} `);
  if ("agent" in edit && edit.agent !== null) {
    if (edit.agent === "*" ? !EVERYONE.test(words) : !says(agentStem(edit.agent))) return `the agent ${edit.agent}`;
  }
  if ("payee" in edit && edit.payee !== null && edit.payee !== "*" && edit.payee !== "unlisted") {
    if (!namesPayee(slotted, edit.payee) && !says(edit.payee)) return `the payee ${edit.payee}`;
  }
  if ("per" in edit && !PERIOD_WORDS[edit.per].test(words)) return `a budget per ${edit.per}`;
  if (edit.kind === "reset_period" && !RESET_WORDS[edit.period].test(words)) return `a ${edit.period} reset`;
  if (edit.kind === "agent_mandate" && !words.includes("mandate")) return "a rule about mandates";
  if (edit.kind === "ask_new_payees" && !ASKS.test(words)) return "a question about new payees";
  if (edit.kind === "unexplained_transfer" && !(UNEXPLAINED.test(words) && (edit.halts || ONLY_ALERTS.test(words))))
    return "a rule about money that leaves without a receipt";
  if (edit.kind === "asking_budget" && !ASKS.test(words)) return "a question in place of a limit";
  if (edit.kind === "denied_purchases" && !edit.denied && !LIFTS.test(words)) return "the removal of a limit";
  if (edit.kind === "agent_purchases" || edit.kind === "denied_purchases") {
    if (edit.keywords.length === 0 && !LIFTS.test(words)) return "the removal of a limit";
    const isSaid = (word: string): boolean => words.includes(word);
    const invented = edit.keywords.find((keyword) => !plainWords(keyword).split(" ").every(isSaid));
    if (invented !== undefined) return `the purchase "${invented.slice(0, 100)}"`;
  }
  return amountProblem(edit, sentence, slotted);
}
