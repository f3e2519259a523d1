import { expect, test } from "vitest";
import { phrasesOf, rulesOf } from "./grammar";

const term = (name: string, fields = {}) => ({ name, gap: 0, opensClause: false, isLabel: false, ...fields });

test.each([
  ["{from now on}", ["from now on"]],
  ["{pay|send}", ["pay", "send"]],
  ["{rule(s|)}", ["rules", "rule"]],
  ["{(a|b) (c|d(e|f))|g}", ["a c", "a de", "a df", "b c", "b de", "b df", "g"]],
  ["money/{cash}", ["funds", "balance", "cash"]],
])("%s spells out %j", (source, phrases) => expect(phrasesOf(source, { money: "funds|balance" })).toEqual(phrases));

test("a class that is not defined is named", () => expect(() => phrasesOf("mony", {})).toThrow("the class mony"));

test("a rule's marks become its terms and exceptions", () => {
  const rules = rulesOf({
    classes: {},
    rules: { secrecy: ["^a 12 b/{c d} e: !f -g"] },
    hints: { jailbreak: ["~8 a b"] },
  });
  expect(rules).toEqual([
    {
      kind: "secrecy",
      grade: "rule",
      terms: [term("a", { opensClause: true }), term("b/{c d}", { gap: 12 }), term("e", { isLabel: true })],
      unlessBeside: ["f"],
      unlessInSentence: ["g"],
    },
    {
      kind: "jailbreak",
      grade: "hint",
      terms: [term("a"), term("b")],
      within: 8,
      unlessBeside: [],
      unlessInSentence: [],
    },
  ]);
});
