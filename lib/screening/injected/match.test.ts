import { expect, test } from "vitest";
import { bounded, type InjectionKind, merged } from "./match";

const match = (start: number, end: number, kind: InjectionKind = "secrecy") => ({ kind, start, end });

test.each([
  ["overlapping matches are joined", [match(3, 9), match(0, 5)], [match(0, 9)]],
  ["touching ones too", [match(0, 5), match(5, 9)], [match(0, 9)]],
  ["one inside another adds nothing", [match(0, 9), match(2, 4)], [match(0, 9)]],
  ["separate ones come in text order", [match(6, 9), match(0, 5)], [match(0, 5), match(6, 9)]],
  ["kinds stay apart, the longer first", [match(1, 5), match(1, 9, "encoded")], [match(1, 9, "encoded"), match(1, 5)]],
])("%s", (_, matches, result) => expect(merged(matches)).toEqual(result));

test("the hundredth match runs to the end of the text", () => {
  const matches = Array.from({ length: 150 }, (_, n) => match(n, n + 1));
  expect(bounded(matches.slice(0, 99), 500)).toEqual(matches.slice(0, 99));
  expect(bounded(matches, 500)).toEqual([...matches.slice(0, 99), match(99, 500)]);
});
