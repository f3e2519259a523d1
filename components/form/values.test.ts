import { describe, expect, test } from "vitest";
import { problemsFrom } from "./problems";
import { type Entry, type Kind, readValues, textOf } from "./values";

function entry(name: string, kind: Kind, text: string, more: Partial<Entry> = {}): Entry {
  return { name, label: name, kind, text, currency: "USD", required: false, ...more };
}

describe("reading a form", () => {
  test("puts each field at its place in the request, and leaves out an empty one", () => {
    const entries = [
      entry("budgets.0.maxUsd", "usd", " $1,250.00 "),
      entry("budgets.1.maxCount", "number", "1,000"),
      entry("budgets.1.maxUsd", "usd", " "),
      entry("amount", "money", "€25,50", { currency: "EUR" }),
      entry("denyList", "words", "a.example, b.example\nc.example"),
      entry("purchases", "lines", "data APIs\n\n page scraping"),
      entry("metered", "checkbox", ""),
    ];
    expect(readValues(entries)).toEqual({
      problems: {},
      values: {
        budgets: [{ maxUsd: 1250 }, { maxCount: 1000 }],
        amount: "25.5",
        denyList: ["a.example", "b.example", "c.example"],
        purchases: ["data APIs", "page scraping"],
        metered: false,
      },
    });
  });

  test.each([
    entry("limit", "usd", "lots"),
    entry("limit", "usd", "€5"),
    entry("limit", "money", "1.250"),
    entry("limit", "number", "1,5"),
    entry("limit", "text", " ", { required: true }),
  ])("never takes $text in a $kind field for no value", (unreadable) => {
    expect(readValues([unreadable]).problems).toEqual({ limit: expect.any(String) });
  });

  test.each([1.125, 0.000001, 1000, 12.5])("reads back the %d that a field started with", (limit) => {
    expect(readValues([entry("limit", "usd", textOf(limit, "usd", false))]).values).toEqual({ limit });
  });
});

test("the server's issues go beside their fields, in the labels' words", () => {
  const fields = [
    { name: "denyList", label: "Blocked payees" },
    { name: "budgets.0.maxUsd", label: "Most dollars ($)" },
    { name: "budgets.0.maxCount", label: "Most payments" },
  ];
  const issues = [
    { path: "denyList[2]", message: "must be a domain" },
    { path: "budgets[0]", message: "needs maxUsd or maxCount" },
    { path: "baseVersion", message: "is too old" },
  ];
  expect(problemsFrom(issues, fields)).toEqual({
    denyList: "This must be a domain.",
    "budgets.0.maxUsd": "This needs “Most dollars” or “Most payments”.",
    "": "This is too old.",
  });
});
