import { expect, test } from "vitest";
import { parsePolicy } from "./policy";

test('rules for the agent "*" are refused, since they would bind nobody', () => {
  const policy = { allowanceUsd: 100, perPaymentCapUsd: 50, agents: { "*": { perPaymentCapUsd: 1 } } };
  expect(() => parsePolicy(policy)).toThrow("works only in budgets");
});
