import { findOnPath, installPackages, succeeds } from "./programs.js";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "google-chrome-stable"];

/** Keeps the browser from calling home, so that tests talk only to their own servers. */
export const OFFLINE_FLAGS = [
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-quic",
  "--disable-sync",
];

/** The Chromium that CHROMIUM_PATH names or the PATH holds. Undefined leaves the choice to Playwright. */
export function findChromium() {
  return process.env.CHROMIUM_PATH || findOnPath(NAMES);
}

export function ensureChromium() {
  if (findChromium() || (installPackages("chromium") && findChromium())) return;
  if (succeeds(process.execPath, "node_modules/playwright/cli.js", "install", "chromium")) return;
  console.error("No Chromium was found and none could be installed. Install one, or set CHROMIUM_PATH.");
  process.exit(1);
}
