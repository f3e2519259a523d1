import { defineConfig } from "@playwright/test";
import { findChromium, OFFLINE_FLAGS } from "./scripts/chromium.js";

export default defineConfig({
  testDir: "e2e/browser",
  testMatch: "*.spec.ts",
  workers: 2,
  forbidOnly: true,
  timeout: 180_000,
  expect: { timeout: 20_000 },
  reporter: "list",
  use: { launchOptions: { executablePath: findChromium(), args: OFFLINE_FLAGS } },
});
