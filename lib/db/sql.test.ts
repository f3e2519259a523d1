import { expect, test } from "vitest";
import { allDone } from "./sql";

test("allDone keeps each result in its place, and runs a query once", async () => {
  let runs = 0;
  const query = { then: (resolve: (value: string) => void) => resolve(`run ${++runs}`) };
  expect(await allDone([Promise.resolve(1), undefined, query, null, [2]])).toEqual([1, undefined, "run 1", null, [2]]);
  expect(await allDone([])).toEqual([]);
});

test("allDone fails with the first failure, and only once the rest have ended", async () => {
  let ended = false;
  const slow = new Promise((_, reject) =>
    setImmediate(() => {
      ended = true;
      reject(new Error("second"));
    }),
  );
  await expect(allDone([slow, Promise.reject(new Error("first"))])).rejects.toThrow("first");
  expect(ended).toBe(true);
});
