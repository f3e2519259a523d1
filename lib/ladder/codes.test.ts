import { expect, test } from "vitest";
import { CODES, freesRequestKey } from "./codes";

test("only an ending that says nothing about the purchase frees its request key", () => {
  expect(CODES.filter(freesRequestKey)).toEqual([
    "price_unreadable",
    "halted",
    "agent_paused",
    "too_many_waiting",
    "merchant_failing",
    "expired",
  ]);
});
