import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { build } from "esbuild";
import { expect, test } from "vitest";
import { meaningOf } from "./codes";
import * as registry from "./registry";

test("no code is declared twice", () => {
  for (const [code, meaning] of Object.values(registry).flatMap(({ codes }) => Object.entries(codes))) {
    expect(meaningOf(code), code).toBe(meaning);
  }
});

test("the rules stay out of the browser", async () => {
  const entryPoints = ["app", "components"]
    .flatMap((folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, String(name))))
    .filter((path) => /\.tsx?$/.test(path) && readFileSync(path, "utf8").startsWith('"use client"'));
  const options = { bundle: true, write: false, metafile: true, outdir: "unused", packages: "external" } as const;
  const loaded = Object.keys((await build({ ...options, entryPoints })).metafile.inputs);
  expect(loaded).toContain("components/policy/what-if.tsx");
  expect(loaded).not.toContain("lib/ladder/registry.ts");
});
