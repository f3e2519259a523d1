import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { FIREWALL } from "./firewall";
import { edited } from "./mutation";
import { PAYOUTS } from "./payouts";

test.each([...FIREWALL, ...PAYOUTS])("the source still has the guard: $name", ({ edits }) => {
  for (const edit of edits) {
    const source = readFileSync(edit[0], "utf8");
    expect(edited(source, edit)).not.toBe(source);
  }
});
