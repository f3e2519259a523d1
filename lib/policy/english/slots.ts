import type { Vocabulary } from "@/lib/policy/compiler";
import { agentStem, payeeNicknames, plainWords } from "@/lib/policy/names";
import { markQuantities, type QuantityKind } from "./quantities";

type NameKind = "AGENT" | "PAYEE";

/** A sentence in lower case with its names and numbers lifted out: "block PAYEE0 for AGENT1". */
export interface Slotted {
  text: string;
  /** By the number in each marker. */
  values: (string | number)[];
}

const ADDRESS =
  /^(?:[a-z][a-z0-9+.-]*:\/\/\S+|\S*[\p{L}\p{N}]\.\p{L}[\p{L}\p{N}-]+(?:[:/?#]\S*)?|0x[0-9a-f]+|[1-9a-z]{32,44})$/iu;
const NOT_A_NAME =
  "the|an?|each|every|any|no|all|per|one|single|this|that|our|my|other|new|same|and|or|of|for|to|by|from|let|allow|give|limit|cap|pause";
const SOME_AGENT = new RegExp(
  `(?:\\b(?:the|our|my) )?(?<![\\w-])(?!(?:${NOT_A_NAME})[ _-])([a-z0-9][\\w-]{0,60}[ _-](?:agent|bot))(?![\\w-])`,
  "g",
);
const SPEAKS = "(?=(?:'s| (?:can|may|must|should|is|has|gets|needs|only|never))\\b)";

/** Words that the grammar needs, which a payee called payments.example or reppo.xyz must not take over. */
const RESERVED =
  /^(?:pay|payments?|spend|block|trust|new|all|any|each|every|no|not|never|only|the|a|to|at|me|day|daily|week|month|limit|cap|budget|allowance|agents?|vendors?|serv|reppo|panel|review|total)$/;

function spelledLoosely(words: string): string {
  return `(?<![\\p{L}\\p{N}_-])${words.replaceAll(" ", "[ _-]")}(?![\\p{L}\\p{N}_-])`;
}

function isIn(text: string, words: string): boolean {
  return words !== "" && ` ${plainWords(text)} `.includes(` ${words} `);
}

type Mark = (kind: NameKind | QuantityKind, value: string | number) => string;

/** Word by word, since a wallet address may depend on its case. */
function markAddresses(sentence: string, agents: string[], mark: Mark): string {
  return sentence.replace(/\S+/g, (word) => {
    const [, before = "", core = "", after = ""] = /^([(<']*)(.*?)((?:'s)?[)>'.,;:!?]*)$/.exec(word) ?? [];
    if (agents.includes(core) && core.includes(".")) return before + mark("AGENT", core) + after;
    const parts = core.includes("/") ? [core] : core.split(",");
    if (!parts.every((part) => ADDRESS.test(part))) return word.toLowerCase();
    return (
      before.replace(/[<']/g, "") + parts.map((part) => mark("PAYEE", part)).join(", ") + after.replace(/>|'(?!s)/g, "")
    );
  });
}

function markAgents(text: string, agents: string[], mark: Mark): string {
  let marked = text;
  for (const agent of agents.toSorted((a, b) => b.length - a.length)) {
    const [words, stem] = [plainWords(agent), agentStem(agent)];
    if (!isIn(text, stem) || RESERVED.test(stem)) continue;
    const forms = [
      spelledLoosely(`${stem} (?:agent|bot)`),
      spelledLoosely(`agent ${stem}`),
      spelledLoosely(words),
      `^${stem}${SPEAKS}`,
    ];
    // The words are kept, not the id: two agents may share a stem, and then the name is refused later.
    marked = marked.replace(new RegExp(`(?:\\b(?:the|our|my) )?(${forms.join("|")})`, "gu"), (_, name: string) =>
      mark("AGENT", name.startsWith("agent ") && name !== words ? stem : name),
    );
  }
  return marked.replace(SOME_AGENT, (_, name: string) => mark("AGENT", name));
}

function markNicknames(text: string, nicknames: Map<string, string>, mark: Mark): string {
  const words = ` ${plainWords(text)} `;
  return [...nicknames]
    .filter(([nickname]) => words.includes(` ${nickname} `) && !RESERVED.test(nickname))
    .sort(([a], [b]) => b.length - a.length)
    .reduce(
      (marked, [nickname, payee]) =>
        marked.replace(new RegExp(spelledLoosely(nickname), "gu"), () => mark("PAYEE", payee)),
      text,
    );
}

export type Slotter = (sentence: string, options?: { nicknames: boolean }) => Slotted;

export function slotter({ policy, agents }: Vocabulary): Slotter {
  const nicknames = payeeNicknames(policy);
  return (sentence, options = { nicknames: true }) => {
    const values: Slotted["values"] = [];
    const mark: Mark = (kind, value) => `${kind}${values.push(value) - 1}`;
    const tidy = sentence
      // Normalising would turn "$10²", a footnote, into $102.
      .replace(/\p{No}/gu, "#")
      .normalize("NFKC")
      .replace(/[‘’ʼ]/g, "'")
      .replace(/["“”`]|\*\*/g, "")
      .replace(/[‐‑]/g, "-");
    const named = markAgents(markAddresses(tidy, agents, mark), agents, mark);
    const text = (options.nicknames ? markNicknames(named, nicknames, mark) : named)
      .replace(/\btier[ -]?(?:1|one)\b/g, "serv")
      .replace(/\btier[ -]?(?:2|two)\b/g, "reppo");
    return {
      text: markQuantities(text, mark)
        .replace(/[.!\s]+$/, "")
        .trim(),
      values,
    };
  };
}

export function valuesIn({ text, values }: Slotted, kind: NameKind | QuantityKind): (string | number)[] {
  return [...text.matchAll(new RegExp(`${kind}(\\d+)`, "g"))].flatMap(([, index]) => values[Number(index)] ?? []);
}
