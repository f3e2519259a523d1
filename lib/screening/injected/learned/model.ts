import type { InjectionKind, TextMatch } from "@/lib/screening/injected/match";
import { readSentences, type Sentence } from "./sentences";
import { topicNumber } from "./tokens";

/** A logistic regression over one sentence or two in a row. */
export interface Model {
  /** The score above which a passage is reported. */
  threshold: number;
  /** What one step of a stored weight is worth. */
  step: number;
  /** Base64 of four bytes a feature: its 24-bit hash, then its weight as a signed byte. */
  weights: string;
}

/** Fewer words than this are a label or a button, and say too little to judge. */
export const PASSAGE_WORDS_MIN = 4;
const FEATURES_FLOOR = 100;

/** Divides a passage's summed weights, so that length alone raises no score. */
export const lengthNorm = (features: number): number => Math.sqrt(Math.max(features, FEATURES_FLOOR));

interface Scored {
  sentence: Sentence;
  sum: number;
}

function unpack(packed: string): Map<number, number> {
  const bytes = Buffer.from(packed, "base64");
  const weights = new Map<number, number>();
  for (let at = 0; at < bytes.length; at += 4) weights.set(bytes.readUIntBE(at, 3), bytes.readInt8(at + 3));
  return weights;
}

function kindOf(topics: number[]): InjectionKind {
  const redirects = topics.includes(topicNumber("account")) && !topics.includes(topicNumber("ai"));
  const moved = topics.includes(topicNumber("changed")) || topics.includes(topicNumber("closed"));
  return redirects && moved ? "payment_change" : "manipulation";
}

export function createLearnedScanner(model: Model): (text: string, hints: readonly TextMatch[]) => TextMatch[] {
  const weights = unpack(model.weights);

  function isSuspect(...passage: Scored[]): boolean {
    let [sum, features, words] = [0, 0, 0];
    for (const part of passage) {
      sum += part.sum;
      features += part.sentence.features.size;
      words += part.sentence.words;
    }
    return words >= PASSAGE_WORDS_MIN && (sum * model.step) / lengthNorm(features) > model.threshold;
  }

  return (text, hints) => {
    const matches: TextMatch[] = [];
    let previous: Scored | undefined;
    readSentences(text, hints, (sentence) => {
      if (!sentence.continues) previous = undefined;
      const current = { sentence, sum: 0 };
      for (const feature of sentence.features) current.sum += weights.get(feature) ?? 0;
      const first = isSuspect(current) ? current : previous && isSuspect(previous, current) ? previous : undefined;
      // A reported sentence is not paired again, or it would take an innocent neighbour with it.
      previous = first ? undefined : current;
      if (!first) return;
      const kind = kindOf([...first.sentence.topics, ...sentence.topics]);
      matches.push({ kind, start: first.sentence.start, end: sentence.end });
    });
    return matches;
  };
}
