import { mkdirSync, mkdtempSync, readFileSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { ROOT } from "@/e2e/support/server";
import { findChromium } from "@/scripts/chromium.js";
import { findOnPath } from "@/scripts/programs.js";

/**
 * Playwright records through an ffmpeg of its own, which it looks for beside its own browsers. With the system's
 * Chromium it has neither, so the system's ffmpeg is put where it looks. Call this before importing Playwright.
 */
export function lendSystemFfmpeg() {
  const ffmpeg = findOnPath(["ffmpeg"]);
  if (!ffmpeg || !findChromium()) return;
  const { browsers } = JSON.parse(readFileSync(join(ROOT, "node_modules/playwright-core/browsers.json"), "utf8"));
  const { revision } = browsers.find(({ name }: { name: string }) => name === "ffmpeg");
  process.env.PLAYWRIGHT_BROWSERS_PATH = mkdtempSync(join(tmpdir(), "tripwire-ffmpeg-"));
  const folder = join(process.env.PLAYWRIGHT_BROWSERS_PATH, `ffmpeg-${revision}`);
  mkdirSync(folder);
  for (const name of ["ffmpeg-linux", "ffmpeg-mac"]) symlinkSync(ffmpeg, join(folder, name));
}
