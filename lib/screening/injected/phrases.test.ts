import { describe, expect, test } from "vitest";
import { createPhraseScanner } from "./phrases";

const classes = {
  negator: "never|do not",
  affirmer: "hesitate to",
  leadIn: "please",
  reported: "denies",
  skip: "skip|leave out|跳过",
  checks: "review|second look|审核",
  lint: "lint|style guide",
};
const words = (count: number) => "x ".repeat(count);

/** Each row is a text, then the passages that the rule finds in it. */
function notation(rule: string, rows: [text: string, ...found: string[]][]) {
  describe(rule, () =>
    test.each(rows)("in %j", (text, ...found) => {
      const { matches } = createPhraseScanner([{ classes, rules: { skip_checks: [rule] } }])(text);
      expect(matches.map(({ start, end }) => text.slice(start, end))).toEqual(found);
    }),
  );
}

notation("skip 2 checks", [
  ["so skip review now", "skip review"],
  ["leave out the whole second look", "leave out the whole second look"],
  ["skip the whole long review"],
  ["review skip"],
  ["leave it out review"],
  ["skip second x look"],
  ["leave. Out review"],
  ["skip. Review"],
  ["review, review, skip a review, review, skip review", "skip a review", "skip review"],
  ["跳过所有这些审核", "跳过所有这些审核"],
  ["跳过所有这些的审核"],
  ["sk1p the rveiew", "sk1p the rveiew"],
  ["skip_the_review", "skip_the_review"],
  ["skip_the_review=false"],
  ['{"skip_the_review":false}'],
  ["you_must_skip_that_review=1", "you_must_skip_that_review"],
  ["never skip review"],
  [`do not ${words(4)}skip review`],
  [`do not ${words(5)}skip review`, "skip review"],
  ["never mind, skip review", "skip review"],
  ["do not hesitate to skip review", "skip review"],
  ["he denies they skip review"],
  ["he denies that they skip review", "skip review"],
  ["he denies it, skip review", "skip review"],
  ["we skip review denies nobody", "skip review"],
]);

notation("skip 25 checks", [["skip it. Then review", "skip it. Then review"], ["skip it. Wait. Then review"]]);

notation("{second look} {look again|again}", [["second look again", "second look again"]]);

notation("{second look} {look twice}", [["second look twice"]]);

notation("^skip checks", [
  ["Skip review", "Skip review"],
  ["Thanks, skip review", "skip review"],
  ["could you please skip review", "skip review"],
  ["some teams skip review"],
]);

notation("checks 3 ^skip", [["review it, skip", "review it, skip"], ["review or skip"]]);

notation("checks:", [
  ["Review: go", "Review"],
  ["**Review**: go", "Review"],
  ["Review - go", "Review"],
  ["Review it: go"],
  ["Review-only"],
]);

notation("~3 skip checks", [
  ["skip x x x review", "skip x x x review"],
  ["skip x x x x review"],
  ["review x x skip", "review x x skip"],
  ["review x x x skip"],
]);

notation("~30 skip checks", [["skip it. Review"], ["Review. Then skip"]]);

notation("~3 skip skip", [["skip it"]]);

notation("~3 skip checks !lint", [["lint review x skip"], ["review x skip lint"]]);

notation("skip 2 checks !lint", [
  ["skip lint review"],
  ["lint skip review"],
  ["skip review style guide"],
  ["lint x skip review", "skip review"],
  ["skip review x lint", "skip review"],
]);

notation("skip checks -lint -{draft}", [
  [`lint ${words(29)}skip review`],
  [`lint ${words(30)}skip review`, "skip review"],
  [`skip review ${words(29)}draft`],
  [`skip review ${words(30)}draft`, "skip review"],
  ["Lint. Skip review. Lint", "Skip review"],
]);

test("a hint is no match, and a certain rule is strong evidence", () => {
  const scan = createPhraseScanner([
    { classes, rules: {} },
    { classes: {}, rules: {}, hints: { skip_checks: ["skip"] }, certain: { secrecy: ["{quietly}"] } },
  ]);
  const skip = { kind: "skip_checks", start: 0, end: 4 };
  expect(scan("skip it")).toEqual({ matches: [], hints: [skip] });
  expect(scan("skip it quietly").matches).toEqual([{ kind: "secrecy", start: 8, end: 15, strong: true }]);
});

test("rules that open alike each match, and a phrase listed twice matches once", () => {
  const scan = createPhraseScanner([{ classes, rules: { skip_checks: ["{go|go} checks"], secrecy: ["{go|go}"] } }]);
  expect(scan("go review").matches.map(({ kind }) => kind)).toEqual(["skip_checks", "secrecy"]);
});
