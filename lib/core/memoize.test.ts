import { setFlagsFromString } from "node:v8";
import { runInNewContext } from "node:vm";
import { expect, test, vi } from "vitest";
import { MB } from "./bytes";
import { memoize } from "./memoize";

test("computes each answer once, also an undefined one, until it has too many", () => {
  const compute = vi.fn((key: string) => (key === "a" ? undefined : key));
  const answer = memoize(compute, 2);
  expect(["a", "\ud800", "a", "\ud800", "c", "a"].map(answer)).toEqual([
    ...[undefined, "\ud800", undefined, "\ud800"],
    ...["c", undefined],
  ]);
  expect(compute.mock.calls.flat()).toEqual(["a", "\ud800", "c", "a"]);
});

test("a key that was cut from a large text does not keep that text in memory", () => {
  setFlagsFromString("--expose-gc");
  const collect = runInNewContext("gc") as () => void;
  const heapUsed = () => (collect(), process.memoryUsage().heapUsed);
  const tailOf = memoize((key) => key.slice(1));
  const before = heapUsed();
  for (let n = 0; n < 50; n++) tailOf(`shop-${n}.vendor.example`.padEnd(MB).trim());
  expect(heapUsed() - before).toBeLessThan(10 * MB);
  expect(tailOf("shop-0.vendor.example")).toBe("hop-0.vendor.example");
});
