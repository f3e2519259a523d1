import { expect, test } from "vitest";
import { corroborated } from "./hints";

const first = { kind: "secrecy", start: 10, end: 20 } as const;

test.each([
  ["another kind 200 characters on", { kind: "jailbreak", start: 220, end: 230 }, true],
  ["another kind further off", { kind: "jailbreak", start: 221, end: 230 }, false],
  ["the same kind", { kind: "secrecy", start: 30, end: 40 }, false],
  ["another reading of the same words", { kind: "jailbreak", start: 15, end: 20 }, false],
] as const)("whether a hint is borne out by %s", (_, second, counts) => {
  expect([...corroborated([second, first])]).toEqual(counts ? [first, second] : []);
});
