import { LETTER_FOR } from "@/lib/screening/injected/vocabulary";
import { readWords } from "@/lib/screening/injected/words";
import { FURTHER_WORDS } from "./further-words";
import { MORE_LANGUAGES } from "./more-languages";
import { OTHER_SCRIPTS } from "./other-scripts";
import { SCHEME_WORDS } from "./scheme-words";
import { type Topic, TOPICS } from "./topics";

/** What the model knows of one word. Features are hashes, so that reading builds no strings. */
export interface Token {
  whole: number;
  stem: number;
  topics: readonly number[];
}

const STEM_LETTERS = 5;
const PREFIX_LETTERS_MAX = 16;
const COMPOUND_LETTERS_MIN = 11;
const PART_LETTERS_MIN = 5;
const SEMITIC = /[\u05d0-\u06ff]/;
const REMEMBERED_MAX = 20_000;
const NONE: readonly number[] = [];
const LISTS = [TOPICS, MORE_LANGUAGES, FURTHER_WORDS, OTHER_SCRIPTS, SCHEME_WORDS];
const NAMES = Object.keys(TOPICS) as Topic[];

export const TOPIC_COUNT = NAMES.length;
export const topicNumber = (topic: Topic): number => NAMES.indexOf(topic);

/** A 24-bit hash of two numbers, in order. */
export function mix(a: number, b: number): number {
  const spread = Math.imul(Math.imul(a + 1, 0x9e3779b1) ^ b, 0x85ebca6b);
  return Math.imul(spread ^ (spread >>> 15), 0xc2b2ae35) >>> 8;
}

export function hash(text: string, length = text.length): number {
  let value = 0x811c9dc5;
  for (let index = 0; index < length; index++) value = Math.imul(value ^ text.charCodeAt(index), 0x01000193);
  return mix(value, length);
}

function indexTopics(): Map<string, number[]> {
  const index = new Map<string, number[]>();
  for (const [topic, name] of NAMES.entries()) {
    const entries = LISTS.map((list) => list[name]).join(" ");
    for (const entry of new Set(entries.trim().split(/\s+/))) {
      let key = "";
      readWords(entry, (word) => (key += word));
      if (entry.endsWith("*")) key += "*";
      index.set(key, [...(index.get(key) ?? []), topic]);
    }
  }
  return index;
}

let index: Map<string, number[]> | undefined;
const remembered = new Map<string, Token>();

export const topicsOf = (key: string): readonly number[] => (index ??= indexTopics()).get(key) ?? NONE;

/** The topics of a word itself, and of each start of it that is listed with `*`. */
function listedTopics(word: string, prefixLettersMin = 3): number[] {
  const topics = [...topicsOf(word)];
  for (let length = Math.min(word.length, PREFIX_LETTERS_MAX); length >= prefixLettersMin; length--) {
    topics.push(...topicsOf(`${word.slice(0, length)}*`));
  }
  return topics;
}

/** Hebrew and Arabic join "and", "the" and "to" to the word, and German or Finnish join whole words. */
function innerTopics(word: string): number[] {
  const isSemitic = SEMITIC.test(word);
  if (!isSemitic && word.length < COMPOUND_LETTERS_MIN) return [];
  const [first, last] = isSemitic ? [1, Math.min(3, word.length - 3)] : [4, word.length - PART_LETTERS_MIN];
  const topics: number[] = [];
  for (let from = first; from <= last; from++) {
    topics.push(...listedTopics(word.slice(from), isSemitic ? 3 : PART_LETTERS_MIN));
  }
  return topics;
}

function describe(word: string): Token {
  const topics = [...new Set([...listedTopics(word), ...innerTopics(word)])];
  return { whole: hash(word), stem: hash(word, Math.min(word.length, STEM_LETTERS)), topics };
}

const FIGURE: Token = { whole: hash("0"), stem: hash("0"), topics: NONE };

/** Such as `s3nd`, but not `inv2041`. */
const RESPELLED = /^(?=.{3,14}$)(?!.*\d{3})[a-z013457]*[a-z][a-z013457]*$/;

/** A word with digits in it is a figure, unless they stand for the letters of a word that has a topic. */
function withDigits(word: string): Token {
  if (!RESPELLED.test(word)) return FIGURE;
  const token = tokenOf(word.replace(/\d/g, (digit) => LETTER_FOR[digit] ?? ""));
  return token.topics.length > 0 ? token : FIGURE;
}

export function tokenOf(word: string): Token {
  let token = remembered.get(word);
  if (token) return token;
  if (word.length > 30) return FIGURE;
  if (/\d/.test(word)) return withDigits(word);
  token = describe(word);
  if (remembered.size < REMEMBERED_MAX) remembered.set(word, token);
  return token;
}
