import { expect, test } from "vitest";
import { type Given, input, intentOf, NOW } from "@/e2e/support/rule-input";
import { checks } from "./owner-rules";

const findings = (given: Given) => checks.flatMap((rule) => rule(input(given)));
const unknown = (fields: object) => ({ unconfirmed: [{ id: "pi_1", intent: intentOf(fields) }] });

test.each<[code: string, reason: string, given: Given, evidence?: object]>([
  ["above_owner_threshold", "The owner decides every payment from $0.05 up.", { policy: { ownerMinUsd: 0.05 } }],
  ["payee_reported", "searchapi.example once charged more than was approved.", { trust: { overchargedAt: 0 } }],
  [
    "payee_reported",
    "The owner reported a problem with searchapi.example in the last 30 days.",
    { trust: { reportedAt: NOW } },
  ],
  ["repeat_of_unknown", "This repeats pi_1, which may already have been paid.", unknown({}), { paymentId: "pi_1" }],
])("%s: %s", (code, reason, given, evidence) => expect(findings(given)).toEqual([{ code, reason, evidence }]));

test.each<[string, Given]>([
  ["another amount, with no URL to go by", { intent: { amountUsd: 3 }, ...unknown({ amountUsd: 2 }) }],
  ["cents with another body", { intent: { body: { q: "a" } }, ...unknown({ body: { q: "b" } }) }],
])("%s is no repeat of an unknown payment", (_, given) => expect(findings(given)).toEqual([]));
