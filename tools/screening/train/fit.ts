import type { Example, Passage } from "./examples";

/** Indexed by a feature's 24-bit hash. */
export type Weights = Float32Array;

const EPOCHS = 30;
const RATE = 4;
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

/** Stochastic gradient descent on the logistic loss, over examples that are already shuffled. */
export function fit(examples: Example[]): Weights {
  const weights = new Float32Array(2 ** 24);
  for (let epoch = 0; epoch < EPOCHS; epoch++) {
    const rate = RATE * (1 - epoch / EPOCHS);
    for (const example of examples) {
      const isBad = example.source === "bad";
      // Until the weights mean something, a bad text is learned from its last and longest passage.
      const passage = isBad && epoch < 2 ? example.passages.at(-1) : worstPassage(weights, example).passage;
      if (!passage) continue;
      const belief = 1 / (1 + Math.exp(-scorePassage(weights, passage) - BIAS));
      const change = (rate * (Number(isBad) - belief)) / passage.norm;
      for (const feature of passage.features) weights[feature] = (weights[feature] ?? 0) + change;
    }
  }
  return weights;
}
