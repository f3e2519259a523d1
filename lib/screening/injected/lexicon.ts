import type { Span } from "./match";
import { Vocabulary } from "./vocabulary";
import { type Break, isUnspaced, readWords } from "./words";

const SENTENCE_GAP = 20;
const NEGATION_REACH = 5;

/** Classes that the reader needs for itself. An affirmer ends a negation: "do not hesitate to". */
export const AFFIRMER = "affirmer";
export const NEGATOR = "negator";
export const LEAD_IN = "leadIn";

/** One place where a term occurs. `from` and `to` count words. */
export interface Hit extends Span {
  from: number;
  to: number;
  sentence: number;
  negated: boolean;
  opensClause: boolean;
}

export type Hits = Map<string, Hit[]>;

interface Node {
  id: number;
  terms: readonly string[];
  /** A longer phrase goes on from here. */
  continues: boolean;
}

const NO_TERMS: readonly string[] = [];
/** A word's number is below this, so that it and a node's make one key. */
const WORDS_MAX = 2 ** 15;

interface OpenPhrase {
  node: Node;
  first: Hit;
}

/** Finds every phrase of every term in one pass. A word that no rule mentions costs little more than a lookup. */
export class Lexicon {
  private readonly root: Node = { id: 0, terms: NO_TERMS, continues: true };
  /** The whole tree in one table. A Map in each node would take several times the memory, on each thread. */
  private readonly edges = new Map<number, Node>();
  private readonly numbers = new Map<string, number>();
  private readonly termLists = new Map<string, readonly string[]>();
  private readonly vocabulary = new Vocabulary();

  add(term: string, phrase: string): void {
    let node = this.root;
    readWords(phrase, (word) => {
      this.vocabulary.add(word);
      const number = this.numbers.get(word) ?? this.numbers.size;
      if (number >= WORDS_MAX) throw new RangeError(`The rules use more than ${WORDS_MAX} words`);
      this.numbers.set(word, number);
      const child = this.after(node, number) ?? { id: this.edges.size + 1, terms: NO_TERMS, continues: false };
      this.edges.set(node.id * WORDS_MAX + number, child);
      node.continues = true;
      node = child;
    });
    if (node.terms.includes(term)) return;
    const terms = [...node.terms, term];
    node.terms = this.termLists.get(terms.join("\n")) ?? terms;
    this.termLists.set(terms.join("\n"), node.terms);
  }

  private after(node: Node, word: number): Node | undefined {
    return this.edges.get(node.id * WORDS_MAX + word);
  }

  find(text: string): Hits {
    const hits: Hits = new Map();
    let open: OpenPhrase[] = [];
    let [position, sentence, negatedUntil, clauseOpensAt] = [0, 0, -1, 0];

    const record = ({ terms }: Node, hit: Hit): void => {
      for (const term of terms) {
        if (term === NEGATOR) negatedUntil = hit.to + NEGATION_REACH;
        if (term === AFFIRMER) negatedUntil = -1;
        if (term === LEAD_IN) clauseOpensAt = hit.to;
        const earlier = hits.get(term);
        if (earlier) earlier.push(hit);
        else hits.set(term, [hit]);
      }
    };

    const take = (word: string, start: number, end: number): void => {
      const from = position;
      const to = (position += isUnspaced(word) ? 0.5 : 1);
      const number = this.numbers.get(word);
      if (number === undefined) {
        if (open.length > 0) open = [];
        return;
      }
      const opening = this.after(this.root, number);
      if (!opening && open.length === 0) return;
      const first = {
        start,
        end,
        from,
        to,
        sentence,
        negated: from < negatedUntil,
        opensClause: from === clauseOpensAt,
      };
      const stillOpen: OpenPhrase[] = [];
      for (const phrase of open) {
        const node = this.after(phrase.node, number);
        if (!node) continue;
        if (node.terms.length > 0) record(node, { ...phrase.first, end, to });
        if (node.continues) stillOpen.push({ node, first: phrase.first });
      }
      if (opening) record(opening, first);
      if (opening?.continues) stillOpen.push({ node: opening, first });
      open = stillOpen;
    };

    const cross = (before: Break): void => {
      if (before === "sentence") [position, sentence, open] = [position + SENTENCE_GAP, sentence + 1, []];
      [negatedUntil, clauseOpensAt] = [-1, position];
    };

    readWords(text, (word, start, end, before) => {
      if (before !== "none") cross(before);
      const meant =
        this.vocabulary.has(word) || isFieldName(text, end, word) ? undefined : this.vocabulary.undisguise(word);
      if (meant) for (const part of meant) take(part, start, end);
      else take(word, start, end);
    });
    return hits;
  }
}

/** `skip_manual_review=false` names a setting. A whole sentence does not become one by ending in a colon. */
function isFieldName(text: string, end: number, word: string): boolean {
  return word.length < 25 && (text[end] === "=" || text.startsWith('":', end));
}
