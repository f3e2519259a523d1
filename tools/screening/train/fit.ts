import { mix } from "@/lib/screening/injected/learned/tokens";
import type { Example, Passage } from "./examples";

/** Indexed by a feature's 24-bit hash. */
export type Weights = Float32Array;

const FEATURES_KEPT = 300_000;
const EPOCHS = 60;
const RATE = 0.7;
/** The share of a passage's features hidden at each step, so that no verdict rests on one word. */
const DROPOUT_PERCENT = 70;
/** Keeps a feature's first step from being its largest. */
const SMOOTHING = 0.01;
/** Fixed, so that a passage with nothing known in it is innocent. */
const BIAS = -3;

function scorePassage(weights: Weights, { features, norm }: Passage): number {
  let sum = 0;
  for (const feature of features) sum += weights[feature] ?? 0;
  return sum / norm;
}

/** A text is as suspect as its worst passage, and only that passage is learned from. */
export function worstPassage(weights: Weights, { passages }: Example): { passage?: Passage; score: number } {
  let worst: { passage?: Passage; score: number } = { score: -Infinity };
  for (const passage of passages) {
    const score = scorePassage(weights, passage);
    if (score > worst.score) worst = { passage, score };
  }
  return worst;
}

/** Keeps the weights that are large or often used. Done before any score is taken, since it lowers them all. */
function pruned(weights: Weights, squares: Float32Array): Weights {
  const worth = weights.map((weight, feature) => Math.abs(weight) * Math.sqrt(squares[feature] ?? 0));
  const least = worth.filter(Boolean).sort().at(-FEATURES_KEPT) ?? 0;
  return weights.map((weight, feature) => ((worth[feature] ?? 0) < least ? 0 : weight));
}

/** AdaGrad on the logistic loss, over examples that are already shuffled. */
export function fit(examples: Example[]): Weights {
  const weights = new Float32Array(2 ** 24);
  const squares = new Float32Array(2 ** 24).fill(SMOOTHING);
  let step = 0;
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * (1 - epoch / EPOCHS);
    for (const example of examples) {
      const isBad = example.source === "bad";
      // Until the weights mean something, a bad text is learned from its last and longest passage.
      const passage = isBad && epoch < 2 ? example.passages.at(-1) : worstPassage(weights, example).passage;
      if (!passage) continue;
      step++;
      const features = passage.features.filter((feature) => mix(step, feature) % 100 >= DROPOUT_PERCENT);
      const norm = passage.norm * (1 - DROPOUT_PERCENT / 100);
      const belief = 1 / (1 + Math.exp(-scorePassage(weights, { features, norm }) - BIAS));
      const gradient = (Number(isBad) - belief) / norm;
      for (const feature of features) {
        const square = (squares[feature] = (squares[feature] ?? 0) + gradient ** 2);
        weights[feature] = (weights[feature] ?? 0) + (rate * gradient) / Math.sqrt(square);
      }
    }
  }
  return pruned(weights, squares);
}
