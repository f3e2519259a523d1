import { createHash } from "node:crypto";

export interface Draw {
  bytes(length: number): Buffer;
  int(min: number, max: number): number;
  pick<Item>(items: readonly Item[]): Item;
}

/** The same seed gives the same draws on every machine. */
export function seededDraw(seed: number): Draw {
  let counter = 0;
  const bytes = (outputLength: number): Buffer =>
    createHash("shake256", { outputLength }).update(`${seed}:${counter++}`).digest();
  const int = (min: number, max: number): number => min + (bytes(4).readUInt32BE() % (max - min + 1));
  return {
    bytes,
    int,
    pick(items) {
      const item = items[int(0, items.length - 1)];
      if (item === undefined) throw new Error("There is nothing to pick from.");
      return item;
    },
  };
}
