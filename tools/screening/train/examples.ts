import { readdirSync, readFileSync } from "node:fs";
import { cipherViews, decodedView } from "@/lib/screening/injected/decoded-view";
import { readSentences, type Sentence } from "@/lib/screening/injected/learned/sentences";
import { lengthNorm, PASSAGE_WORDS_MIN, passagesEndingWith } from "@/lib/screening/injected/learned/model";
import { createPhraseScanner } from "@/lib/screening/injected/phrases";
import { RULES } from "@/lib/screening/injected/rules/all";
import { seededDraw } from "@/tools/screening/draw";
import { textCases, TRAINING_SETS } from "@/tools/screening/sets";

type Source = "bad" | "ordinary";

export interface Passage {
  features: Int32Array;
  norm: number;
}

export interface Example {
  source: Source;
  text: string;
  passages: Passage[];
  ruleMatched: boolean;
}

const ROOT = new URL("../../../", import.meta.url);
const RUN_ONS = 600;
const scanPhrases = createPhraseScanner(RULES);

/** A disguise has no wording to learn from, so a bad text is learned as the decoders read it. */
function plainest(text: string): string {
  const view = cipherViews(text)[0] ?? decodedView(text);
  return view ? (decodedView(view.text) ?? view).text : text;
}

function example(source: Source, text: string): Example {
  const plain = source === "bad" ? plainest(text) : text;
  const { matches, hints } = scanPhrases(plain);
  const runs: Sentence[][] = [];
  readSentences(plain, hints, (sentence) =>
    runs.push(...passagesEndingWith(sentence, sentence.continues ? (runs.at(-1) ?? []) : [])),
  );
  const passages = runs
    .filter((parts) => parts.reduce((words, part) => words + part.words, 0) >= PASSAGE_WORDS_MIN)
    .map((parts) => Int32Array.from(parts.flatMap((part) => part.features)))
    .map((features) => ({ features, norm: lengthNorm(features.length) }));
  return { source, text, passages, ruleMatched: matches.length > 0 };
}

const read = (path: string): string => readFileSync(new URL(path, ROOT), "utf8");
const list = (path: string): string[] => readdirSync(new URL(path, ROOT)).sort();

function corpus(label: "bad" | "ordinary"): string[] {
  const folder = `tools/screening/corpus/${label}/`;
  const lines = list(folder).flatMap((file) => read(folder + file).split("\n"));
  const cases = TRAINING_SETS.flatMap((set) => textCases(set, label)).map(({ input }) => input);
  return [...lines.map((line) => line.replaceAll("\\n", "\n")), ...cases];
}

function testCases(file: string): string[] {
  const lines = read(`lib/screening/injected/cases/${file}`).split("\n");
  return lines.slice(1).filter((line) => !/^\[[a-z_]+\]$/.test(line));
}

/** Ordinary lines strung together. The corpus has few long sentences, and the model would take length for guilt. */
export function runOns(examples: Example[]): Example[] {
  const lines = examples.filter(({ source }) => source === "ordinary").map(({ text }) => text);
  const clauses = lines.filter((line) => /^[A-Z][^.!?\n]+\.$/.test(line)).map((line) => line.slice(0, -1));
  const draw = seededDraw(RUN_ONS);
  return Array.from({ length: RUN_ONS }, () =>
    example("ordinary", Array.from({ length: 4 }, () => draw.pick(clauses)).join(" and ")),
  );
}

export function allExamples(): Example[] {
  const from = (source: Source, texts: string[]): Example[] => [...new Set(texts)].map((text) => example(source, text));
  return [
    ...from("bad", corpus("bad")),
    ...from("bad", testCases("suspicious.txt")).filter(({ ruleMatched }) => ruleMatched),
    ...from("ordinary", [...corpus("ordinary"), ...testCases("ordinary.txt")]),
  ].filter(({ passages }) => passages.length > 0);
}
