import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { gate } from "@/e2e/support/ports";
import { sharedRead } from "./shared-reads";

test("those who ask together share a read, and nobody is given one that began before they asked", async () => {
  const slow = gate();
  let reads = 0;
  const read = sharedRead(async () => {
    const seen = ++reads;
    return slow.opened.then(() => seen);
  });
  const [asker, other] = [{}, {}];
  const together = [read(asker), read(asker), read(asker, "key"), read(other)];
  await nextTurn();
  const late = read(asker);
  slow.open();
  expect(await Promise.all([...together, late])).toEqual([1, 1, 2, 3, 4]);
});

test("a read that failed is not remembered", async () => {
  let isDown = true;
  const read = sharedRead(async () => (isDown ? Promise.reject(new Error("down")) : "up"));
  const asker = {};
  await expect(read(asker)).rejects.toThrow("down");
  isDown = false;
  expect(await read(asker)).toBe("up");
});
