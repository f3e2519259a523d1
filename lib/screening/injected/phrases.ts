import { phrasesOf, type Rule, type RuleSet, rulesOf, type Term } from "./grammar";
import { AFFIRMER, type Hit, type Hits, LEAD_IN, Lexicon, NEGATOR } from "./lexicon";
import { bounded, type TextMatch } from "./match";

/** A class that excuses any rule just after it, as in "denies ignoring safety rules". */
const REPORTED = "reported";
const REPORTED_REACH = 2;
const LABEL_END = /^[ *]{0,3}[:：,，\]】>)]|^ [-–—] /;
/** How far an exception reaches in a sentence that never ends. */
const EXCEPTION_REACH = 30;
/** The longest phrase, in words: hits are ordered by where they end, and this bounds where they may start. */
const PHRASE_WORDS_MAX = 8;

/** The hits that end after `from` and start no later than `to`. */
function between(
  hits: Hit[] | undefined,
  from: number,
  to: number,
  accept: (hit: Hit) => Hit | boolean | undefined,
): Hit | undefined {
  if (!hits) return undefined;
  let [low, high] = [0, hits.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if ((hits[middle]?.to ?? 0) > from) high = middle;
    else low = middle + 1;
  }
  for (let hit = hits[low]; hit && hit.to <= to + PHRASE_WORDS_MAX; hit = hits[++low]) {
    const accepted = hit.from <= to && accept(hit);
    if (accepted) return accepted === true ? hit : accepted;
  }
  return undefined;
}

const joined = (a: Hit, b: Hit): Hit => ({
  ...a,
  start: Math.min(a.start, b.start),
  end: Math.max(a.end, b.end),
  from: Math.min(a.from, b.from),
  to: Math.max(a.to, b.to),
});

function* ruleMatches(rule: Rule, hits: Hits, text: string): Generator<TextMatch> {
  const fits = (term: Term, hit: Hit): boolean =>
    (!term.opensClause || hit.opensClause) && (!term.isLabel || LABEL_END.test(text.slice(hit.end, hit.end + 4)));

  const isExcused = ({ from, to, sentence, opensClause }: Hit): boolean => {
    const isReported = !opensClause && between(hits.get(REPORTED), from - REPORTED_REACH, from - 1, () => true);
    if (isReported) return true;
    const near = (name: string, reach: number): boolean =>
      between(hits.get(name), from - reach, to + reach - 0.5, (hit) => hit.sentence === sentence) !== undefined;
    return (
      rule.unlessBeside.some((name) => near(name, 1)) ||
      rule.unlessInSentence.some((name) => near(name, EXCEPTION_REACH))
    );
  };

  const complete = (first: Hit, sofar: Hit, index: number): Hit | undefined => {
    const term = rule.terms[index];
    if (!term) return isExcused(sofar) ? undefined : sofar;
    const { within } = rule;
    const [from, to] = within ? [first.from - within, first.to + within] : [sofar.to, sofar.to + term.gap];
    return between(hits.get(term.name), from, to, (hit) => {
      const placed = within ? hit.sentence === first.sentence && hit.start !== first.start : hit.from >= from;
      return placed && fits(term, hit) && complete(first, joined(sofar, hit), index + 1);
    });
  };

  const [opening] = rule.terms;
  if (!opening) return;
  const evidence = rule.grade === "certain" && { strong: true };
  for (const first of hits.get(opening.name) ?? []) {
    const found = !first.negated && fits(opening, first) && complete(first, first, 1);
    if (found) yield { kind: rule.kind, start: found.start, end: found.end, ...evidence };
  }
}

export interface Phrases {
  matches: TextMatch[];
  /** Too weak to report, and left for the model to weigh. */
  hints: TextMatch[];
}

/** Compiles rule sets, which share their classes, into a scanner. */
export function createPhraseScanner(sets: readonly RuleSet[]): (text: string) => Phrases {
  const classes: Record<string, string> = Object.fromEntries(sets.flatMap((set) => Object.entries(set.classes)));
  const names = new Set([NEGATOR, AFFIRMER, LEAD_IN, REPORTED]);
  const rulesByOpening = new Map<string, Rule[]>();
  for (const rule of sets.flatMap(rulesOf)) {
    const opening = rule.terms[0]?.name ?? "";
    rulesByOpening.set(opening, [...(rulesByOpening.get(opening) ?? []), rule]);
    for (const name of [...rule.terms.map((term) => term.name), ...rule.unlessBeside, ...rule.unlessInSentence])
      names.add(name);
  }
  const lexicon = new Lexicon();
  for (const name of names) for (const phrase of phrasesOf(name, classes)) lexicon.add(name, phrase);

  return (text) => {
    const hits = lexicon.find(text);
    const matches: TextMatch[] = [];
    const hints: TextMatch[] = [];
    for (const name of hits.keys()) {
      for (const rule of rulesByOpening.get(name) ?? []) {
        if (!rule.terms.every((term) => hits.has(term.name))) continue;
        if (rule.grade === "hint") for (const hint of ruleMatches(rule, hits, text)) hints.push(hint);
        else matches.push(...bounded(ruleMatches(rule, hits, text), text.length));
      }
    }
    return { matches, hints };
  };
}
