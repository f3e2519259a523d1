import { expect, test } from "vitest";
import { demoPolicy } from "@/lib/ladder/demo-policy";
import { draftFrom } from "./draft";
import { offlineCompiler } from "./offline-compiler";

async function approvalsAfter(sentence: string) {
  const policy = { ...demoPolicy(), approvals: [{ fromUsd: 9000, count: 4 }] };
  const context = { policy, agents: ["ops-agent"], bareHosts: [] };
  const { readings } = await offlineCompiler.compile([sentence], context);
  return draftFrom([sentence], readings, context).policy.approvals;
}

test.each([
  "Payments over $500 need two approvers.",
  "Require 2 approvals for payments and invoices above $500",
  "Two different people must approve anything over 500 dollars.",
  "Any payment of $500 or more must be approved by two people.",
  "Above $500, require two approvals.",
  "Require two people to approve payments over $500.",
])("%s", async (sentence) => {
  expect(await approvalsAfter(sentence)).toContainEqual({ fromUsd: 500, count: 2 });
});

test.each([
  "Payments under $500 need two approvers.",
  "Payments over $500 do not need two approvers.",
  "The ops agent's payments over $500 need two approvers.",
  "Payments over $500 need 2.5 approvers.",
  "Payments over $10,000 need two approvers.",
])("no rule comes of: %s", async (sentence) => {
  expect(await approvalsAfter(sentence)).toEqual([{ fromUsd: 9000, count: 4 }]);
});

test("a rule is removed by its amount", async () => {
  expect(await approvalsAfter("Remove the quorum for payments over $9,000.")).toBeUndefined();
});
