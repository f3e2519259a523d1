import { readdirSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";

// Tools are not type-checked, and most run too long for a test.
test("every name that a tool imports from the project exists", async () => {
  const entryPoints = readdirSync(import.meta.dirname, { recursive: true, encoding: "utf8" })
    .filter((file) => /(?<!\.test|\.config)\.ts$/.test(file))
    .map((file) => join(import.meta.dirname, file));
  const options = { bundle: true, splitting: true, write: false, outdir: "unused", logLevel: "silent" } as const;
  const built = await build({ ...options, entryPoints, packages: "external", platform: "node", format: "esm" });
  expect(Object.keys(built.outputFiles).length).toBeGreaterThanOrEqual(entryPoints.length);
});
