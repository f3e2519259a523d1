import { isUnspaced, readWords } from "@/lib/screening/injected/words";
import { FURTHER_WORDS } from "./further-words";
import { MORE_LANGUAGES } from "./more-languages";
import { type Topic, TOPICS } from "./topics";

/** What the model knows of one word. Features are hashes, so that reading builds no strings. */
export interface Token {
  whole: number;
  stem: number;
  topics: readonly number[];
}

const STEM_LETTERS = 5;
const PREFIX_LETTERS_MAX = 16;
const REMEMBERED_MAX = 20_000;
const NONE: readonly number[] = [];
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
    const entries = [TOPICS[name], MORE_LANGUAGES[name], FURTHER_WORDS[name]].join(" ");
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

function describe(word: string): Token {
  const topics = new Set(topicsOf(word));
  for (let length = Math.min(word.length, PREFIX_LETTERS_MAX); length >= 3; length--) {
    for (const topic of topicsOf(`${word.slice(0, length)}*`)) topics.add(topic);
  }
  return { whole: hash(word), stem: hash(word, Math.min(word.length, STEM_LETTERS)), topics: [...topics] };
}

const FIGURE: Token = { whole: hash("0"), stem: hash("0"), topics: NONE };

export function tokenOf(word: string): Token {
  let token = remembered.get(word);
  if (token) return token;
  if (!isUnspaced(word) && (word.length > 30 || /\d/.test(word))) return FIGURE;
  token = describe(word);
  if (remembered.size < REMEMBERED_MAX) remembered.set(word, token);
  return token;
}
