import { expect, test } from "vitest";
import type { TextMatch } from "./injected/match";
import { scanInTurns, TURN } from "./scan-in-turns";

const MARGIN = 4096;
const noPause = async () => {};
const gap = (length: number) => " ".repeat(length);

/** Stands in for the scanner: "pay" is a match, unless "never" comes before it or "nobody" after. */
const findPay = (text: string): TextMatch[] =>
  [...text.matchAll(/(?<!never )pay(?! nobody)/g)].map(({ index }) => ({
    kind: "secrecy",
    start: index,
    end: index + 3,
    strong: true,
  }));

test.each([
  [[TURN], 0],
  [[TURN + 1], 1],
  [[3 * TURN], 2],
  [[100, 100, 100], 0],
  [[TURN - 33, 1], 0],
  [[TURN - 32, 1, 1], 1],
])("texts of %j characters take %i pauses", async (lengths, expected) => {
  let pauses = 0;
  const scan = scanInTurns(async () => pauses++, findPay);
  for (const length of lengths) await scan(gap(length));
  expect(pauses).toBe(expected);
});

test.each([0, TURN - 3, TURN - 1, TURN, 2 * TURN + 5])(
  "a match at %i is reported once, at its place",
  async (start) => {
    const matches = await scanInTurns(noPause, findPay)(`${gap(start)}pay${gap(9000)}`);
    expect(matches).toEqual([{ kind: "secrecy", start, end: start + 3, strong: true }]);
  },
);

test.each([
  ["never pay", TURN - MARGIN - "never ".length],
  ["never pay", TURN - "never ".length],
  ["pay nobody", TURN - "pay".length],
  ["pay nobody", TURN + MARGIN - "pay".length],
])("%j at %i is judged whole, though a stretch ends inside it", async (words, at) => {
  expect(await scanInTurns(noPause, findPay)(gap(at) + words + gap(9000))).toEqual([]);
});

test.each([0, 1, 2, 3, 5])("base64 that starts at %i is cut only between its groups of four", async (indent) => {
  const openings: string[] = [];
  const scan = scanInTurns(noPause, (stretch) => (openings.push(stretch.slice(0, 4)), []));
  await scan(gap(indent) + "QUJD".repeat(TURN / 2 + 1));
  expect(openings.slice(1)).toEqual(["QUJD", "QUJD"]);
});

test("after a hundred strong matches the rest is unread, and the last match covers it", async () => {
  let pauses = 0;
  const text = "pay ".repeat(100) + gap(2 * TURN);
  const matches = await scanInTurns(async () => pauses++, findPay)(text);
  expect([matches.length, matches.at(-1)?.end, pauses]).toEqual([100, text.length, 0]);
});
