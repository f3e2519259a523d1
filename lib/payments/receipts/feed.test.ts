import { setImmediate as nextTurn } from "node:timers/promises";
import { expect, test } from "vitest";
import { testStore } from "@/e2e/support/store";
import { Feed } from "./feed";

test("dashboards redraw one at a time, in order, and one that has left holds up no other", async () => {
  const feed = new Feed(await testStore());
  const told: string[] = [];
  const turns = ["left", "first", "second"].map((name) =>
    feed.turnToRedraw(() => name === "left").then(() => told.push(name)),
  );
  await nextTurn();
  expect(told).toEqual(["left", "first"]);
  await Promise.all(turns);
  expect(told).toEqual(["left", "first", "second"]);
});
