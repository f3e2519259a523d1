import { defineConfig } from "vitest/config";

const resolve = { alias: { "@": import.meta.dirname } };

// Loading the program costs more than most tests do, so a worker keeps its modules from one file to the next.
const shared = { isolate: false, expect: { poll: { timeout: 30_000 } } };

export default defineConfig({
  test: {
    maxWorkers: 2,
    projects: [
      { resolve, test: { ...shared, name: "unit", include: ["{lib,components}/**/*.test.ts"], testTimeout: 60_000 } },
      // Most of these start real processes from the build, so `npm run build` comes first.
      {
        resolve,
        test: {
          ...shared,
          name: "process",
          include: ["{e2e,tools}/**/*.test.ts"],
          testTimeout: 180_000,
          hookTimeout: 120_000,
        },
      },
    ],
  },
});
