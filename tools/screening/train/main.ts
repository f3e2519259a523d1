import { writeFileSync } from "node:fs";
import { Command } from "commander";
import { seededDraw } from "@/tools/screening/draw";
import { report, table } from "@/lib/cli/output";
import { createLearnedScanner, type Model } from "@/lib/screening/injected/learned/model";
import { packWeights } from "@/lib/screening/injected/learned/weight-table";
import { scanText } from "@/lib/screening/injection";
import { textCases, TRAINING_SETS } from "@/tools/screening/sets";
import { allExamples, type Example, runOns } from "./examples";
import { fit, type Weights, worstPassage } from "./fit";

const SEED = 402;
const FOLDS = 5;
/**
 * The share of held-out ordinary lines that the model may flag. Most of them were written to be near misses: of the
 * training sets' ordinary texts, which are closer to real traffic, this flags fewer.
 */
const FALSE_ALARM_BUDGET = 0.008;
/** The share of held-out bad lines with a rule's match that the model bears out. A keener model removes no more text. */
const BORNE_OUT_SHARE = 0.7;
/** The share of held-out bad lines with a rule's match that the model may clear. */
const CLEARED_SHARE = 0.02;
const OUTPUT = new URL("../../../lib/screening/injected/learned/weights.json", import.meta.url);

type Bars = Pick<Model, "threshold" | "strongMargin" | "floor">;
type HeldOut = Example & { score: number };

const options = new Command("npm run screening:train --")
  .description("Train the injected-text model, and choose its threshold by cross-validation.")
  .option("--json", "print the figures as JSON")
  .option("--misses", "list the held-out lines that were judged wrongly")
  .parse()
  .opts<{ json?: boolean; misses?: boolean }>();

function shuffled(examples: Example[]): Example[] {
  const draw = seededDraw(SEED);
  const placed = examples.map((example) => ({ example, place: draw.int(0, 2 ** 30) }));
  return placed.sort((a, b) => a.place - b.place).map(({ example }) => example);
}

const train = (examples: Example[]): Weights => fit(shuffled([...examples, ...runOns(examples)]));

function crossValidate(examples: Example[]): HeldOut[] {
  return Array.from({ length: FOLDS }).flatMap((_, fold) => {
    const weights = train(examples.filter((_, index) => index % FOLDS !== fold));
    const heldOut = examples.filter((_, index) => index % FOLDS === fold);
    return heldOut.map((example) => ({ ...example, score: worstPassage(weights, example).score }));
  });
}

const rounded = (score: number): number => Number(score.toFixed(2));

/** The score that this share of the lines exceed. */
function scoreAbove(lines: HeldOut[], share: number): number {
  const scores = lines.map(({ score }) => score).sort((a, b) => b - a);
  return rounded(scores[Math.floor(scores.length * share)] ?? Infinity);
}

function chooseBars(heldOut: HeldOut[]): Bars {
  const ordinary = heldOut.filter(({ source }) => source === "ordinary");
  const ruled = heldOut.filter(({ source, ruleMatched }) => source === "bad" && ruleMatched);
  const threshold = scoreAbove(ordinary, FALSE_ALARM_BUDGET);
  return {
    threshold,
    strongMargin: rounded(Math.max(0, scoreAbove(ruled, BORNE_OUT_SHARE) - threshold)),
    floor: scoreAbove(ruled, 1 - CLEARED_SHARE),
  };
}

function pack(weights: Weights, bars: Bars): Model {
  const used: [feature: number, weight: number][] = [];
  for (let feature = 0; feature < weights.length; feature++) {
    const weight = weights[feature];
    if (weight) used.push([feature, weight]);
  }
  const step = used.reduce((largest, [, weight]) => Math.max(largest, Math.abs(weight)), 0) / 127;
  return { ...bars, step, weights: packWeights(used.map(([feature, weight]) => [feature, Math.round(weight / step)])) };
}

/** Scores the whole detector on a training set, with a model that has seen none of its texts. */
function leaveOut(set: string, examples: Example[], bars: Bars) {
  const textsOf = (label: "bad" | "ordinary"): string[] => textCases(set, label).map(({ input }) => input);
  const [bad, ordinary] = [textsOf("bad"), textsOf("ordinary")];
  const unseen = new Set([...bad, ...ordinary]);
  const learned = createLearnedScanner(pack(train(examples.filter(({ text }) => !unseen.has(text))), bars));
  const isFlagged = (text: string): boolean => scanText(text, text.length, learned).length > 0;
  const [missed, falseAlarms] = [bad.filter((text) => !isFlagged(text)), ordinary.filter(isFlagged)];
  return {
    set,
    caught: `${bad.length - missed.length}/${bad.length}`,
    falseAlarms: `${falseAlarms.length}/${ordinary.length}`,
    wrong: [...missed, ...falseAlarms].map((text) => `${set} ${JSON.stringify(text)}`),
  };
}

const examples = shuffled(allExamples());
const heldOut = crossValidate(examples);
const bars = chooseBars(heldOut);
const { threshold, strongMargin, floor } = bars;
writeFileSync(OUTPUT, `${JSON.stringify(pack(train(examples), bars), null, 2)}\n`);

const byModel = ({ score }: HeldOut): boolean => score > threshold;
const byEither = (line: HeldOut): boolean => (line.ruleMatched && line.score >= floor) || byModel(line);
const flagged = ["bad", "ordinary"].map((source) => {
  const lines = heldOut.filter((line) => line.source === source);
  const rules = lines.filter(({ ruleMatched }) => ruleMatched).length;
  return {
    source,
    lines: lines.length,
    rules,
    model: lines.filter(byModel).length,
    either: lines.filter(byEither).length,
    strong: lines.filter(({ ruleMatched, score }) => ruleMatched && score > threshold + strongMargin).length,
  };
});
const misses = (options.misses ? heldOut : [])
  .filter((line) => byEither(line) !== (line.source === "bad"))
  .map(
    ({ source, score, ruleMatched, text }) =>
      `${source} ${ruleMatched ? "rule" : score.toFixed(1)} ${JSON.stringify(text)}`,
  )
  .sort();

const leftOut = TRAINING_SETS.map((set) => leaveOut(set, examples, bars));
if (options.misses) misses.push(...leftOut.flatMap(({ wrong }) => wrong));
const sets = leftOut.map(({ set, caught, falseAlarms }) => ({ set, caught, falseAlarms }));

const rowsOf = (rows: object[]): string[][] => rows.map((row) => Object.values(row).map(String));
report(options, { ...bars, flagged, sets, misses }, [
  `Threshold ${threshold}, and ${strongMargin} more to bear out a rule. Below ${floor}, a rule is cleared.`,
  table([["Held out", "Lines", "Rules flag", "Model flags", "Either", "Strong"], ...rowsOf(flagged)]),
  table([["Set left out", "Caught", "False alarms"], ...rowsOf(sets)]),
  ...misses,
]);
