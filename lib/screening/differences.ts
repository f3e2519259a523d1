/** A stretch of two payees: `a` and `b` are equal where they agree, and either may be empty where they do not. */
export interface Difference {
  same: boolean;
  a: string;
  b: string;
}

/** Aligns two payees by the fewest edits. Joining every `a` gives the first back, and every `b` the second. */
export function differences(a: string, b: string): Difference[] {
  const [left, right] = [[...a], [...b]];
  const width = right.length + 1;
  const costs = new Uint16Array((left.length + 1) * width);
  const cost = (i: number, j: number): number => costs[i * width + j] ?? 0;
  const pairedCost = (i: number, j: number): number => cost(i + 1, j + 1) + (left[i] === right[j] ? 0 : 1);
  for (let i = left.length; i >= 0; i--) {
    for (let j = right.length; j >= 0; j--) {
      costs[i * width + j] =
        i === left.length || j === right.length
          ? left.length - i + right.length - j
          : Math.min(pairedCost(i, j), cost(i + 1, j) + 1, cost(i, j + 1) + 1);
    }
  }

  const segments: Difference[] = [];
  for (let i = 0, j = 0; i < left.length || j < right.length;) {
    const same = left[i] === right[j];
    const dropped = !same && i < left.length && cost(i, j) === cost(i + 1, j) + 1;
    const added = !same && !dropped && j < right.length && cost(i, j) === cost(i, j + 1) + 1;
    const step = { same, a: added ? "" : (left[i++] ?? ""), b: dropped ? "" : (right[j++] ?? "") };
    const last = segments.at(-1);
    if (last?.same === same) Object.assign(last, { a: last.a + step.a, b: last.b + step.b });
    else segments.push(step);
  }
  return segments;
}
