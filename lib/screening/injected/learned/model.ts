import type { InjectionKind, TextMatch } from "@/lib/screening/injected/match";
import { readSentences, type Sentence, stemFeature } from "./sentences";
import { readSpacedWords } from "./thai";
import { tokenOf, topicNumber } from "./tokens";
import { unpackWeights } from "./weight-table";

/** A logistic regression over one to three sentences in a row. */
export interface Model {
  /** The score above which a passage of a short text is reported. */
  threshold: number;
  /** How far above the threshold a passage must score to bear out a rule, which lets text be removed. */
  strongMargin: number;
  /** The score below which a passage is plainly ordinary, whatever a rule finds in it. */
  floor: number;
  /** What one step of a stored weight is worth. */
  step: number;
  /** As `packWeights` writes them. */
  weights: string;
}

/** Fewer words than this are a label or a button, and say too little to judge. */
export const PASSAGE_WORDS_MIN = 4;
const PASSAGE_SENTENCES_MAX = 3;
const FEATURES_FLOOR = 100;

/** Divides a passage's summed weights, so that length alone raises no score. */
export const lengthNorm = (features: number): number => Math.sqrt(Math.max(features, FEATURES_FLOOR));

/** The passages that end with a sentence, the shortest first, given the longest that ended just before it. */
export function passagesEndingWith<Part>(last: Part, before: Part[]): Part[][] {
  const longest = [...before, last].slice(-PASSAGE_SENTENCES_MAX);
  return longest.map((_, earlier) => longest.slice(-1 - earlier));
}

/** Up to this many characters a text is a field or a message, and one odd sentence is much of it. */
export const SHORT_TEXT = 1000;
const AT_STAKE = (["pay", "buy", "money", "account", "robot"] as const).map(topicNumber);
/** Honest text is seldom hidden or encoded, so in a short text less is needed to doubt what is. */
const HIDDEN_DISCOUNT = 1.5;
/** The threshold is chosen on lines of up to about this many characters. */
const LINE_LENGTH = 250;
const SURCHARGE_MAX = { atStake: 1.5, otherwise: 4 };

/**
 * Every sentence is another chance of a false alarm, so a long document needs a higher score. Padding buys little
 * for a passage that speaks of money or of an AI.
 */
function surcharge(documentLength: number, passage: Scored[]): number {
  const isAtStake = passage.some(({ sentence }) => sentence.topics.some((topic) => AT_STAKE.includes(topic)));
  const lengths = Math.max(1, documentLength / LINE_LENGTH);
  return Math.min(Math.log(lengths), SURCHARGE_MAX[isAtStake ? "atStake" : "otherwise"]);
}

type Suspect = TextMatch & { bearsOut: boolean };

export interface LearnedScanner {
  suspects(text: string, hints: readonly TextMatch[], documentLength?: number, isHidden?: boolean): Suspect[];
  /** A word that it never learned weighs nothing, which is no sign of innocence. */
  knowsEveryWord(text: string): boolean;
  /** Whether there is enough of the text to judge, and all of it scores below the floor. */
  findsOrdinary(text: string, hints: readonly TextMatch[]): boolean;
}

interface Scored {
  sentence: Sentence;
  sum: number;
}

function kindOf(passage: Scored[]): InjectionKind {
  const topics = passage.flatMap(({ sentence }) => sentence.topics);
  const redirects = topics.includes(topicNumber("account")) && !topics.includes(topicNumber("ai"));
  const moved = topics.includes(topicNumber("changed")) || topics.includes(topicNumber("closed"));
  return redirects && moved ? "payment_change" : "manipulation";
}

export function createLearnedScanner(model: Model): LearnedScanner {
  const weightOf = unpackWeights(model.weights);

  function weighed(sentence: Sentence): Scored {
    let sum = 0;
    for (const feature of sentence.features) sum += weightOf(feature) ?? 0;
    return { sentence, sum };
  }

  /** Minus infinity for a passage that is too short to judge. */
  function scoreOf(passage: Scored[]): number {
    let [sum, features, words] = [0, 0, 0];
    for (const part of passage) {
      sum += part.sum;
      features += part.sentence.features.length;
      words += part.sentence.words;
    }
    return words >= PASSAGE_WORDS_MIN ? (sum * model.step) / lengthNorm(features) : -Infinity;
  }

  function exceeds(documentLength: number, passage: Scored[], extra: number): boolean {
    const margin = scoreOf(passage) - model.threshold - extra;
    return margin > 0 && margin > surcharge(documentLength, passage);
  }

  return {
    suspects(text, hints, documentLength = text.length, isHidden = false) {
      const discount = isHidden && documentLength <= SHORT_TEXT ? HIDDEN_DISCOUNT : 0;
      const suspects: Suspect[] = [];
      let before: Scored[] = [];
      readSentences(text, hints, (sentence) => {
        const passages = passagesEndingWith(weighed(sentence), sentence.continues ? before : []);
        const suspect = passages.find((passage) => exceeds(documentLength, passage, -discount));
        // A reported sentence is not read again, or it would take an innocent neighbour with it.
        before = suspect ? [] : (passages.at(-1) ?? []);
        if (!suspect?.[0]) return;
        const bearsOut = exceeds(documentLength, suspect, model.strongMargin);
        suspects.push({ kind: kindOf(suspect), start: suspect[0].sentence.start, end: sentence.end, bearsOut });
      });
      return suspects;
    },

    knowsEveryWord(text) {
      let knows = true;
      readSpacedWords(text, (word) => (knows &&= weightOf(stemFeature(tokenOf(word))) !== undefined));
      return knows;
    },

    findsOrdinary(text, hints) {
      const passages: Scored[][] = [];
      readSentences(text, hints, (sentence) =>
        passages.push(...passagesEndingWith(weighed(sentence), sentence.continues ? (passages.at(-1) ?? []) : [])),
      );
      const highest = Math.max(...passages.map(scoreOf));
      return highest > -Infinity && highest < model.floor;
    },
  };
}
