import { defineConfig } from "vitest/config";

const resolve = { alias: { "@": import.meta.dirname } };

export default defineConfig({
  test: {
    projects: [
      { resolve, test: { name: "unit", include: ["{lib,components}/**/*.test.ts"], testTimeout: 60_000 } },
      // These start real processes from the build, so `npm run build` comes first.
      { resolve, test: { name: "process", include: ["e2e/**/*.test.ts"], testTimeout: 180_000, hookTimeout: 120_000 } },
    ],
  },
});
