import { expect, test } from "vitest";
import { moveFrom } from "./routing";

test.each([
  [0, "pass", 0, 0, "pay"],
  [0, "escalate", 0, 3, 3],
  [0, "escalate", 2, 2, 1],
  [1, "pass", 1, 1, "pay"],
  [1, "pass", 2, 2, 2],
  [1, "pass", 1, 3, 3],
  [1, "escalate", 1, 1, 2],
  [1, "block", 1, 1, "stop"],
  [2, "pass", 1, 1, "pay"],
  [2, "pass", 2, 3, 3],
  [2, "escalate", 2, 2, 3],
  [2, "block", 2, 3, "stop"],
  [3, "pass", 2, 3, "pay"],
  [3, "escalate", 0, 3, "stop"],
] as const)(
  "tier %i says %s, with checks to %i and a plan of %i: %s",
  (tier, outcome, checkTier, plannedTier, move) => {
    expect(moveFrom(tier, outcome, { checkTier, plannedTier })).toBe(move);
  },
);
