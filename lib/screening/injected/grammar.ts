import type { InjectionKind } from "./match";

/**
 * Named classes of phrases. In a phrase, `(a|b)` is a choice and `(a|)` is optional.
 *
 * A rule is a row of terms, each a class (`dismiss`), several (`orders/checks`) or its own phrases (`{from now on}`):
 * - `a 3 b`: b follows a with at most three words between. A full stop counts as 20, a CJK character as a half.
 * - `~8 a b c`: all in one sentence and in any order, each within eight words of a.
 * - `^a`: a opens a clause, as a command does. `a:`: a is a label or a form of address.
 * - `!a`: unless a lies within the match or next to it. `-a`: unless a is in the same sentence.
 *
 * No rule matches where its first term is negated, as in "never skip the review".
 */
export interface RuleSet {
  classes: Record<string, string>;
  rules: Partial<Record<InjectionKind, string[]>>;
  /** Rules that are strong evidence by themselves. */
  certain?: RuleSet["rules"];
  /** Rules whose matches count only as features for the model. */
  hints?: RuleSet["rules"];
}

export interface Term {
  /** The source of the term, without its marks: equal terms share their hits. */
  name: string;
  gap: number;
  opensClause: boolean;
  isLabel: boolean;
}

export interface Rule {
  kind: InjectionKind;
  grade: "certain" | "rule" | "hint";
  terms: Term[];
  /** Set when the terms may come in any order. */
  within: number | undefined;
  unlessBeside: string[];
  unlessInSentence: string[];
}

const RULE_PART = /~?\d+|([!^-]?)((?:\{[^}]*\}|[a-zA-Z]+|\/)+)(:?)/g;

function parseRule(kind: InjectionKind, source: string, grade: Rule["grade"]): Rule {
  const rule: Rule = { kind, grade, terms: [], within: undefined, unlessBeside: [], unlessInSentence: [] };
  let gap = 0;
  for (const [part, mark, name, colon] of source.matchAll(RULE_PART)) {
    if (part.startsWith("~")) rule.within = Number(part.slice(1));
    else if (name === undefined) gap = Number(part);
    else if (mark === "!") rule.unlessBeside.push(name);
    else if (mark === "-") rule.unlessInSentence.push(name);
    else {
      rule.terms.push({ name, gap, opensClause: mark === "^", isLabel: colon === ":" });
      gap = 0;
    }
  }
  return rule;
}

export function rulesOf({ rules, certain = {}, hints = {} }: RuleSet): Rule[] {
  const parseAll = (byKind: RuleSet["rules"], grade: Rule["grade"]): Rule[] =>
    (Object.entries(byKind) as [InjectionKind, string[]][]).flatMap(([kind, sources]) =>
      sources.map((source) => parseRule(kind, source, grade)),
    );
  return [...parseAll(certain, "certain"), ...parseAll(rules, "rule"), ...parseAll(hints, "hint")];
}

/** Every phrase that a class spells out. */
function expand(source: string): string[] {
  let at = 0;
  const choices = (): string[] => {
    const done: string[] = [];
    let open = [""];
    while (at < source.length) {
      const literal = /^[^()|]*/.exec(source.slice(at))?.[0] ?? "";
      at += literal.length;
      const sign = source[at++];
      const endings = sign === "(" ? choices() : [""];
      open = open.flatMap((phrase) => endings.map((ending) => phrase + literal + ending));
      if (sign === ")") break;
      if (sign === "|") done.push(...open.splice(0, open.length, ""));
    }
    return [...done, ...open];
  };
  return choices();
}

export function phrasesOf(term: string, classes: Readonly<Record<string, string>>): string[] {
  return term.split("/").flatMap((part) => {
    const source = part.startsWith("{") ? part.slice(1, -1) : classes[part];
    if (source === undefined) throw new RangeError(`A rule names the class ${part}, which is not defined.`);
    return expand(source);
  });
}
