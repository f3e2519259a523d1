import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { PAGE, referencePage } from "./page";

test("the reference page is what the code gives", async () => {
  expect(readFileSync(PAGE, "utf8"), "Run: npm run reference").toBe(await referencePage());
});
