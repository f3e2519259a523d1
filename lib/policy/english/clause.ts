import type { Edit } from "@/lib/policy/edits";
import { type Slotted, valuesIn } from "./slots";

/** Whom a clause is about: agents by name, each one, all as one, or "agents" without saying which of those two. */
export type Who = "named" | "each" | "together" | "agents" | "nobody";

/** One statement in a small fixed vocabulary: "never pay over USD to a new vendor". */
export interface Clause {
  text: string;
  who: Who;
  agents: string[];
  payees: string[];
  /** Its one amount, duration or count. */
  quantity?: number;
}

/** A grammar's answer: edits, a reason why a clause it did understand cannot be a rule, or nothing. */
export type Understood = Edit[] | { reason: string } | undefined;

const SYNONYMS: [RegExp, string][] = [
  [
    /^(?:(?:please|also|and|then|now|from now on|going forward|make sure(?: that)?|i want you to),? )+|,? (?:please|from now on|going forward|immediately|right away|too|as well)$/g,
    "",
  ],
  [/\b(?:can't|cant|cannot)\b/g, "can not"],
  [/\bwon't\b/g, "will not"],
  [/\b(do|does|should|must|is|are)n'?t\b/g, "$1 not"],
  [/(?<=[a-z])-(?=[a-z])/g, " "],
  [/ ?\/ ?(?=[a-z])/g, " per "],
  [/ ?[:=] ?/g, " : "],
  [/,/g, ""],
  [/\b(?:payee|merchant|seller|provider|recipient)(s?)\b/g, "vendor$1"],
  [/\b(?:purchase|transaction|charge)(s?)\b/g, "payment$1"],
  [/\b(?:unknown|unlisted|unfamiliar|untrusted|unrecogni[sz]ed|first time) (?=vendor)/g, "new "],
  [
    /\b(vendors?) (?:that |which )?(?:(?:we|i) (?:do not know|(?:haven't|have not|have never|never) (?:paid|used)(?: before)?)|(?:is |are )?not on (?:the|our|my) list)/g,
    "new $1",
  ],
  [/\b(pay|spend|buy|send|get|need|require|cost|exceed|reset|receive)(?:s|ing)\b/g, "$1"],
  [/\bmak(?:es|ing)\b/g, "make"],
  [/\b(?:no more than|not more than|up to|a max(?:imum)? of|at the most)\b/g, "at most"],
  [/\b(?:(?:more|greater|larger|bigger|higher) than|in excess of|above|beyond)\b/g, "over"],
  [/\b(?:less than|below)\b/g, "under"],
  [/\bmaximum\b/g, "max"],
  [/\b(?:deny|block|black) ?list\b/g, "denylist"],
  [/\b(?:allow|white) ?list\b/g, "allowlist"],
  // Only with "to": "cut the allowance $80" may mean by $80.
  [
    /^(?:increase|decrease|reduce|lower|raise|change|update|bump|bring|cut|extend|shorten)(?: up| down)? (.+?)(?: up| down| at most)? (?:to|at most) /,
    "set $1 to ",
  ],
  [/\b(?:anyone|anybody|someone) new\b/g, "a new vendor"],
  // As the one who is paid, "anyone" is a payee and no agent.
  [/\b(pay|send|to|on|with) (?:anyone|anybody|everyone)\b/g, "$1 any vendor"],
  [/\b(?:across|between) (?:all )?(?:the |our |my )?agents\b/g, "for all agents together"],
  [/ going to /g, " to "],
  [/\bPAYEE and (?:all )?(?:its|their) subdomains\b/g, "PAYEE"],
  [/^(?:refuse to|we (?:do not|never)) /, "never "],
  [/^(AGENT|PAYEE|(?:each|every) agent|new vendors) : /, "$1 "],
  [/\bonce(?= (?:an?|per|each|every) )/g, "one payment"],
];

const GROUPS: [RegExp, Who][] = [
  [/\bAGENT\b/, "named"],
  [/\b(?:(?:all )?(?:the |our |my )?agents (?:together|combined)|together (?:all |the )?agents)\b/, "together"],
  [/\b(?:(?:each|every|any)(?: one| single)? agent|an agent|anyone|anybody|everyone|(?<=\bper )agent)\b/, "each"],
  [/\b(?:all )?(?:the |our |my )?agents\b/, "agents"],
  [/(?<=^|\b(?:if|when|whenever|once|before) )we\b/, "together"],
];

export const MODAL = "(?:can|may|must|should|will|shall)";

/** Every way to forbid becomes "never …", and every way to permit "may …". */
const VOICES: [RegExp, string][] = [
  [/^(?:do not|never) (?:ever )?(?:let|allow|permit) WHO (?:to |ever )?/, "never "],
  [
    /^(?:stop|prevent|block|ban|forbid|bar|keep|prohibit) WHO from (?=pay|spend|buy|make|send)|^forbid WHO to /,
    "never ",
  ],
  [new RegExp(`^WHO (?:(?:${MODAL}|does|do) (?:not ever|not|never)|never) `), "never "],
  [
    /^WHO (?:is|are) (?:(?:not|never) (?:allowed|permitted) to|(?:forbidden|banned|blocked|barred) (?:from|to)) /,
    "never ",
  ],
  [/^do not (?:ever )?|^never ever /, "never "],
  [/^(?:let|allow|permit) WHO (?:to )?|^WHO (?:can|may|should|(?:is|are) (?:allowed|permitted) to) /, "may "],
  [new RegExp(`^no (?:single |one )?((?:new )?vendor) (?:${MODAL} )?(?:get|receive|be paid) `), "never pay any $1 "],
];

const NOBODY_MAY = new RegExp(`^(?:no (?:single |one )?agent|nobody|no one) (?:${MODAL} |is allowed to )?(?:ever )?`);

function rewrite(text: string, rules: [RegExp, string][]): string {
  return rules.reduce((result, [pattern, words]) => result.replace(pattern, words), text);
}

/** Nothing when it holds two amounts or two separate lists, which no single rule does. */
export function clauseOf(slotted: Slotted): Clause | undefined {
  const quantities = (["USD", "MINUTES", "NUM"] as const).flatMap((kind) => valuesIn(slotted, kind));
  const shape = slotted.text
    .replace(/([A-Z]+)\d+/g, "$1")
    .replace(/\b(AGENT|PAYEE)(?:(?:,|,? (?:and|or|nor|&)) \1)+/g, "$1");
  const markers = shape.match(/AGENT|PAYEE/g) ?? [];
  if (quantities.length > 1 || new Set(markers).size < markers.length) return undefined;

  const plain = rewrite(shape, SYNONYMS).replace(/ +/g, " ").trim().replace(NOBODY_MAY, "each agent may not ");
  const [group, who = "nobody"] = GROUPS.find(([pattern]) => pattern.test(plain)) ?? [];
  return {
    text: rewrite(group ? plain.replace(group, "WHO") : plain, VOICES),
    who,
    agents: valuesIn(slotted, "AGENT").map(String),
    payees: valuesIn(slotted, "PAYEE").map(String),
    quantity: quantities.map(Number)[0],
  };
}

/** Matches a whole clause or not at all: a word left over may be the one that reverses its meaning. */
export function wholly(...forms: string[]): RegExp {
  return new RegExp(`^(?:${forms.join("|")})$`);
}
