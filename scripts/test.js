import { ensureCaddy } from "./caddy.js";
import { ensureChromium } from "./chromium.js";
import { buildClientTypes, buildProgram, buildWeb, install, run } from "./prepare-checkout.js";

function step(name, script, ...args) {
  console.log(`\n== ${name}`);
  run(process.execPath, [`node_modules/${script}`, ...args], "inherit");
}

install();
ensureChromium();
ensureCaddy();
step("Lint", "eslint/bin/eslint.js", "--max-warnings", "0", ".");
step("Types", "typescript/bin/tsc", "-p", "tsconfig.json");
buildProgram();
buildClientTypes();
buildWeb();
step("Unit and whole-process tests", "vitest/vitest.mjs", "run");
step("Browser tests", "playwright/cli.js", "test");
