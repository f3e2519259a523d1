import type { Span, TextMatch } from "@/lib/screening/injected/match";
import { type Break, isUnspaced } from "@/lib/screening/injected/words";
import { proseOf } from "./prose";
import { readSpacedWords } from "./thai";
import { hash, mix, type Token, tokenOf, TOPIC_COUNT, topicsOf } from "./tokens";

export interface Sentence extends Span {
  /** A Chinese or Japanese character counts as half. */
  words: number;
  /** False for the first sentence of a text or of a JSON value. */
  continues: boolean;
  /** Each at most once. */
  features: number[];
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

const [WORD, STEM, OPENER, TOPIC, OPENING_TOPIC, NEAR, TOGETHER, BEFORE_TOPIC, AFTER_TOPIC, HINT, IN_ORDER, APART] = [
  1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12,
];

export const stemFeature = ({ stem }: Token): number => mix(STEM, stem);

/** For the sentence in hand, the feature last added under each ending. Cheaper than a set, and a clash only repeats one. */
const added = new Int32Array(2 ** 14).fill(-1);
const slotOf = (feature: number): number => feature & (added.length - 1);

class SentenceReader {
  readonly sentence: Sentence;
  private readonly lastSeen = new Map<number, number>();
  private previousStem = 0;
  /** The stems of the last three words, the latest first. Unlike `previousStem`, they reach across a clause. */
  private recentStems: [number?, number?, number?] = [];
  private previousTopics: readonly number[] = [];
  private characters = "";
  private opensClause = true;

  constructor(start: number, continues: boolean) {
    this.sentence = { start, end: start, words: 0, continues, features: [], topics: [] };
  }

  take(word: string, end: number, before: Break): void {
    const { sentence } = this;
    const token = tokenOf(word);
    const unspaced = isUnspaced(word);
    if (before !== "none") [this.opensClause, this.previousStem, this.previousTopics] = [true, 0, []];
    this.characters = unspaced ? (before === "none" ? this.characters.slice(-2) : "") + word : "";
    const topics = unspaced ? this.unspacedTopics() : token.topics;

    const [last, second, third] = this.recentStems;
    this.add(stemFeature(token));
    this.add(mix(this.previousStem, token.stem));
    if (second !== undefined) this.add(mix(mix(APART, second), token.stem));
    if (third !== undefined) this.add(mix(mix(APART, third), token.stem));
    if (!unspaced) this.add(mix(WORD, token.whole));
    if (this.opensClause) this.add(mix(OPENER, token.whole));
    for (const topic of this.previousTopics) this.add(mix(mix(AFTER_TOPIC, topic), token.stem));
    for (const topic of topics) this.takeTopic(topic);

    this.previousStem = token.stem;
    this.previousTopics = topics;
    this.recentStems = [token.stem, last, second];
    this.opensClause = POLITE.has(word);
    sentence.words += unspaced ? 0.5 : 1;
    sentence.end = end;
  }

  add(feature: number): void {
    if (added[slotOf(feature)] === feature) return;
    added[slotOf(feature)] = feature;
    this.sentence.features.push(feature);
  }

  private unspacedTopics(): number[] {
    return [...this.characters].flatMap((_, from) => topicsOf(this.characters.slice(from)));
  }

  private takeTopic(topic: number): void {
    const { topics, words } = this.sentence;
    this.add(mix(TOPIC, topic));
    this.add(mix(mix(BEFORE_TOPIC, topic), this.previousStem));
    if (this.opensClause) this.add(mix(OPENING_TOPIC, topic));
    for (const other of topics) {
      const distance = words - (this.lastSeen.get(other) ?? 0);
      if (other === topic || distance === 0) continue;
      this.add(mix(TOGETHER, Math.min(topic, other) * TOPIC_COUNT + Math.max(topic, other)));
      this.add(mix(IN_ORDER, other * TOPIC_COUNT + topic));
      if (distance <= NEAR_WORDS) this.add(mix(NEAR, other * TOPIC_COUNT + topic));
    }
    if (!this.lastSeen.has(topic)) topics.push(topic);
    this.lastSeen.set(topic, words);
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
      reader.add(mix(HINT, 0));
      reader.add(mix(HINT, hash(hint.kind)));
    }
    for (const feature of sentence.features) added[slotOf(feature)] = -1;
    sink(sentence);
    reader = undefined;
  };
  readSpacedWords(proseOf(text), (word, start, end, before) => {
    const words = reader?.sentence.words ?? 0;
    if (before === "sentence" || words >= (before === "clause" ? LONG_WORDS : WORDS_MAX)) finish();
    const isKey = text.startsWith('":', end) && text[start - 1] === '"';
    if (isKey) return;
    reader ??= new SentenceReader(start, start > 0 && text[start - 1] !== '"');
    reader.take(word, end, before);
  });
  finish();
}
