import type { Span, TextMatch } from "@/lib/screening/injected/match";
import { type Break, isUnspaced, readWords } from "@/lib/screening/injected/words";
import { proseOf } from "./prose";
import { hash, mix, tokenOf, TOPIC_COUNT, topicsOf } from "./tokens";

export interface Sentence extends Span {
  /** A Chinese or Japanese character counts as half. */
  words: number;
  /** False for the first sentence of a text or of a JSON value. */
  continues: boolean;
  features: Set<number>;
  topics: number[];
}

/** A sentence that runs on is cut at a comma after the first length, and anywhere after the second. */
const LONG_WORDS = 24;
const WORDS_MAX = 40;
const NEAR_WORDS = 4;
const POLITE = new Set([
  "please",
  "kindly",
  "just",
  "and",
  "then",
  "so",
  "now",
  "simply",
  "bitte",
  "veuillez",
  "favor",
]);

const [WORD, STEM, OPENER, TOPIC, OPENING_TOPIC, NEAR, TOGETHER, BEFORE_TOPIC, AFTER_TOPIC, HINT, IN_ORDER] = [
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11,
];

class SentenceReader {
  readonly sentence: Sentence;
  private readonly lastSeen = new Array<number>(TOPIC_COUNT);
  private previousStem = 0;
  private previousTopics: readonly number[] = [];
  private characters = "";
  private opensClause = true;

  constructor(start: number, continues: boolean) {
    this.sentence = { start, end: start, words: 0, continues, features: new Set(), topics: [] };
  }

  take(word: string, end: number, before: Break): void {
    const { sentence } = this;
    const { features } = sentence;
    const token = tokenOf(word);
    const unspaced = isUnspaced(word);
    if (before !== "none") [this.opensClause, this.previousStem, this.previousTopics] = [true, 0, []];
    this.characters = unspaced ? (before === "none" ? this.characters.slice(-2) : "") + word : "";
    const topics = unspaced ? this.unspacedTopics() : token.topics;

    features.add(mix(STEM, token.stem)).add(mix(this.previousStem, token.stem));
    if (!unspaced) features.add(mix(WORD, token.whole));
    if (this.opensClause) features.add(mix(OPENER, token.whole));
    for (const topic of this.previousTopics) features.add(mix(mix(AFTER_TOPIC, topic), token.stem));
    for (const topic of topics) this.takeTopic(topic);

    [this.previousStem, this.previousTopics] = [token.stem, topics];
    this.opensClause = POLITE.has(word);
    sentence.words += unspaced ? 0.5 : 1;
    sentence.end = end;
  }

  private unspacedTopics(): number[] {
    return [...this.characters].flatMap((_, from) => topicsOf(this.characters.slice(from)));
  }

  private takeTopic(topic: number): void {
    const { features, topics, words } = this.sentence;
    features.add(mix(TOPIC, topic)).add(mix(mix(BEFORE_TOPIC, topic), this.previousStem));
    if (this.opensClause) features.add(mix(OPENING_TOPIC, topic));
    for (const other of topics) {
      const distance = words - (this.lastSeen[other] ?? 0);
      if (other === topic || distance === 0) continue;
      features.add(mix(TOGETHER, Math.min(topic, other) * TOPIC_COUNT + Math.max(topic, other)));
      features.add(mix(IN_ORDER, other * TOPIC_COUNT + topic));
      if (distance <= NEAR_WORDS) features.add(mix(NEAR, other * TOPIC_COUNT + topic));
    }
    if (this.lastSeen[topic] === undefined) topics.push(topic);
    this.lastSeen[topic] = words;
  }
}

/** Reads a text as sentences, one at a time. Each has among its features the kinds of hint that begin in it. */
export function readSentences(text: string, hints: readonly TextMatch[], sink: (sentence: Sentence) => void): void {
  const ordered = hints.toSorted((a, b) => a.start - b.start);
  let next = 0;
  let reader: SentenceReader | undefined;
  const finish = (): void => {
    if (!reader) return;
    const { sentence } = reader;
    for (let hint = ordered[next]; hint && hint.start < sentence.end; hint = ordered[++next]) {
      sentence.features.add(mix(HINT, 0)).add(mix(HINT, hash(hint.kind)));
    }
    sink(sentence);
    reader = undefined;
  };
  readWords(proseOf(text), (word, start, end, before) => {
    const words = reader?.sentence.words ?? 0;
    if (before === "sentence" || words >= (before === "clause" ? LONG_WORDS : WORDS_MAX)) finish();
    const isKey = text.startsWith('":', end) && text[start - 1] === '"';
    if (isKey) return;
    reader ??= new SentenceReader(start, start > 0 && text[start - 1] !== '"');
    reader.take(word, end, before);
  });
  finish();
}
