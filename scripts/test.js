import { spawn } from "node:child_process";
import { once } from "node:events";
import { ensureCaddy } from "./caddy.js";
import { ensureChromium } from "./chromium.js";
import { ensureHttpClients } from "./http-clients.js";
import { buildClientTypes, buildProgram, buildWeb, install, ROOT } from "./prepare-checkout.js";

/** Runs tools from node_modules side by side, and stops the whole run if any fails. */
async function step(name, ...commands) {
  console.log(`\n== ${name}`);
  const children = commands.map(([script, ...args]) =>
    spawn(process.execPath, [`node_modules/${script}`, ...args], { cwd: ROOT, stdio: "inherit" }),
  );
  const exits = await Promise.all(children.map((child) => once(child, "close")));
  if (exits.some(([code]) => code !== 0)) process.exit(1);
}

install();
ensureChromium();
ensureCaddy();
ensureHttpClients();
await step(
  "Lint and types",
  ["eslint/bin/eslint.js", "--max-warnings", "0", "."],
  ["typescript/bin/tsc", "-p", "tsconfig.json"],
);
await step("Formatting and unused code", ["prettier/bin/prettier.cjs", "--check", "."], ["knip/bin/knip.js"]);
buildProgram();
buildClientTypes();
buildWeb();
await step("Unit and whole-process tests", ["vitest/vitest.mjs", "run"]);
await step("Browser tests", ["playwright/cli.js", "test"]);
