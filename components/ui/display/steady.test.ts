import { expect, test } from "vitest";
import { displaces, keepPlaces } from "./steady";

const rows = (keys: string) => [...keys].map((key) => ({ key }));

test("a row that leaves keeps its place, and one that arrives goes last, wherever it belongs", () => {
  const places = keepPlaces(rows("abc"), rows("xcb"));
  expect(places.map(({ row, gone }) => (gone ? `(${row.key})` : row.key))).toEqual(["(a)", "b", "c", "x"]);
});

test("closing up is guarded only when another row comes where one was", () => {
  expect(["bc", "ba", "ab", "", "abcd"].map((to) => displaces(rows("abc"), rows(to)))).toEqual([
    true,
    true,
    false,
    false,
    false,
  ]);
});
