import { describe, expect, it } from "vitest";
import { plant, PLANTED_BUGS } from "./planted";
import { simulate } from "./simulate";

const STEPS = 600;

describe("the simulator", () => {
  it.each([1, 2, 3, 4, 5, 6])("finds no violation in seed %i", async (seed) => {
    const run = await simulate(seed, STEPS);
    expect(run.violation, `npm run sim -- --seed ${seed} --steps ${STEPS} --trace`).toBeUndefined();
    expect(run.reached.get("rail: charged")).toBeGreaterThan(1);
  });

  it.each(PLANTED_BUGS)("can still plant the bug that $name", (bug) => {
    expect(() => plant(bug)).not.toThrow();
  });

  it("replays a seed exactly, and no other seed the same way", async () => {
    const hashes: string[] = [];
    for (const seed of [7, 8, 7, 8]) hashes.push((await simulate(seed, STEPS)).traceHash);
    expect(hashes.slice(2)).toEqual(hashes.slice(0, 2));
    expect(hashes[0]).not.toBe(hashes[1]);
  });
});
