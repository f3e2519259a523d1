import { defineConfig } from "vitest/config";

/** For Stryker: the pure folders are judged by their own tests alone. */
export default defineConfig({
  resolve: { alias: { "@": process.cwd() } },
  test: { root: process.cwd(), include: ["lib/{common,money,ladder,screening}/**/*.test.ts"], testTimeout: 60_000 },
});
