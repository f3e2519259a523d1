import { expect, test } from "vitest";
import { demoPolicy } from "./demo-policy";
import { compileRules, deniedBy } from "./rules";

test.each([
  ["mixer.example", "mixer.example"],
  ["a.b.mixer.example", "mixer.example"],
  ["shop.hosting.example", "hosting.example"],
  ["remixer.example", undefined],
  ["mixer.example.org", undefined],
])("%s is denied by %s", (name, entry) => {
  expect(deniedBy(new Set(["mixer.example", "hosting.example"]), name)).toBe(entry);
});

test("the demo lists five payees and three agents, and an agent without rules has no limits of its own", () => {
  const rules = compileRules(demoPolicy(), 1);
  expect(rules.known.names()).toEqual([
    "searchapi.example",
    "transcribe.example",
    "acme-billing.example",
    "cloudhost.example",
    "demo.example",
  ]);
  expect(Object.keys(rules.policy.agents)).toEqual(["research-agent", "meetings-agent", "ops-agent"]);
  expect(rules.agent("stranger")).toEqual({ denied: new Set(), allowedPurchases: [], requireMandate: false });
});
