import type { PolicyCompiler, Reading } from "@/lib/policy/compiler";
import type { Edit } from "@/lib/policy/edits";
import { readApprovals } from "./approvals";
import { clauseOf, type Understood } from "./clause";
import { type Limit, limitEdits, readLimit } from "./limits";
import { readListClause } from "./lists";
import { readPurchases } from "./purchases";
import { AMBIGUOUS_NUMBER, FOREIGN_MONEY } from "./quantities";
import { readSettingClause } from "./settings";
import { type Slotted, type Slotter, slotter } from "./slots";

const JOINT = /(,? and |,? or |; |, )/;
const MAX_CLAUSE_PARTS = 24;
const SUBJECT = /^(?:AGENT\d+|(?:each|every) agent)/;
const LACKS_SUBJECT = /^(?:can|cannot|can't|may|must|mustn't|should|shouldn't|is|needs|only buys|never pays)\b/;
const ABOUT_AGENTS = /AGENT|\bagents?\b/;

const WHY_NOT: [RegExp, string][] = [
  [FOREIGN_MONEY, "Amounts are in US dollars. Write it like $30."],
  [AMBIGUOUS_NUMBER, "That amount can be read in two ways. Write it like $1,500 or $1.50."],
  [
    /\b(?:week(?:day|end)|(?:mon|tues|wednes|thurs|fri|satur|sun)day|night|morning|evening|holiday|business hour|office hour|today|tomorrow|until)s?\b|\d ?[ap]m\b/i,
    "Rules cannot depend on the day or the time.",
  ],
  [/\b(?:year|yearly|annual|annually|quarter|quarterly|fortnight)\b/i, "A limit can run per hour, day, week or month."],
  [
    /\b(?:except|unless|if|when|whenever|but|provided|as long as|other than|apart from)\b/i,
    "It has a condition or an exception that a rule cannot hold, so no part of it is applied.",
  ],
  [
    /\b(?:not|never|don['’]?t) (?:block|trust|unblock)\b/i,
    'It says what not to do, which could mean several things. Say "Block", "Unblock", "Trust" or "Stop trusting".',
  ],
  [/\?$/, "It is a question. Write it as an instruction."],
];

/** The nearest wording that works, by what a sentence seems to be about. */
const SUGGESTIONS: [RegExp, string][] = [
  [/\b(?:approvers|approvals|people|quorum)\b/i, 'Try one like "Payments over $500 need two approvers"'],
  [
    /\b(?:ask|approval|check with|confirm)\b/i,
    'One threshold covers every agent and payee: try "Ask me before paying more than $20"',
  ],
  [/\d|\b(?:limit|cap|budget|allowance)\b/i, 'Try one like "The ops agent can spend at most $20 a day"'],
  [/\b(?:buys?|buying|purchases?)\b/i, 'Name what no agent may buy, as in "Never buy gift cards"'],
  [/\b(?:pay|paying|block|ban|trust)\b/i, 'Name a payee by its domain, as in "Block spam.example"'],
];

function notUnderstood(sentence: string): string {
  const advice = SUGGESTIONS.find(([pattern]) => pattern.test(sentence))?.[1] ?? 'Try one like "Cap payments at $20"';
  return `The offline compiler does not know this wording. ${advice}, or use the form.`;
}

interface Statement {
  understood: NonNullable<Understood>;
  limit?: Limit;
}

function readStatement(slotted: Slotted, sentence: string, earlier?: Limit): Statement | undefined {
  const clause = clauseOf(slotted);
  const direct =
    readApprovals(slotted) ??
    readPurchases(slotted, sentence) ??
    (clause && (readSettingClause(clause) ?? readListClause(clause)));
  if (direct) return { understood: direct };
  const limit = clause && readLimit(clause, earlier);
  const understood = limit && limitEdits(limit);
  return understood && { understood, limit };
}

/** Reads "A and B" as the longest statements that cover every word, or not at all. */
function readStatements({ text, values }: Slotted, sentence: string): Understood {
  const parts = text.split(JOINT);
  const subject = SUBJECT.exec(text)?.[0];
  const edits: Edit[] = [];
  const aboutAgents = new Set<boolean>();
  let earlier: Limit | undefined;
  for (let from = 0, to = parts.length; from < parts.length;) {
    const words = parts.slice(from, to).join("");
    const full = from > 0 && subject && LACKS_SUBJECT.test(words) ? `${subject} ${words}` : words;
    const statement = readStatement({ text: full, values }, sentence, earlier);
    if (!statement) {
      to -= 2;
      if (to <= from || parts.length > 2 * MAX_CLAUSE_PARTS) return undefined;
      continue;
    }
    const carriesOn = earlier !== undefined && statement.limit?.clause === earlier.clause;
    // "A or B" offers a choice, except in "no more than $5 a day or $20 a week".
    if (parts[from - 1]?.includes(" or ") && !carriesOn) return undefined;
    if (!Array.isArray(statement.understood)) return to === parts.length ? statement.understood : undefined;
    if (!carriesOn) aboutAgents.add(ABOUT_AGENTS.test(full));
    edits.push(...statement.understood);
    [earlier, from, to] = [statement.limit, to + 1, parts.length];
  }
  // When only some statements name an agent, nothing says whether the others are about it too.
  return aboutAgents.size > 1 ? { reason: "Only part of it names an agent. Write one sentence for each rule." } : edits;
}

function readSentence(sentence: string, slot: Slotter): Omit<Reading, "index"> {
  // "Transcribe" may be a payee's short name or a kind of purchase, so plain words get the first try.
  const understood =
    readStatements(slot(sentence, { nicknames: false }), sentence) ?? readStatements(slot(sentence), sentence);
  if (Array.isArray(understood)) return { edits: understood };
  const reason =
    understood?.reason ?? WHY_NOT.find(([pattern]) => pattern.test(sentence))?.[1] ?? notUnderstood(sentence);
  return { edits: [], reason };
}

/** Knows the common ways to say each rule. It must account for every word of a sentence, so it never guesses. */
export const offlineCompiler: PolicyCompiler = {
  name: "Offline compiler",
  mode: "mock",
  compile(sentences, vocabulary) {
    const slot = slotter(vocabulary);
    const readings = sentences.map((sentence, index) => ({ index, ...readSentence(sentence, slot) }));
    return Promise.resolve({ readings, costMicros: 0 });
  },
};
