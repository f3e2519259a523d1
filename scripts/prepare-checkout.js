// Runs before anything is installed, so it uses Node alone.
import { spawnSync } from "node:child_process";
import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

const SHARED_SOURCES = ["lib", "package-lock.json", "tsconfig.json"];
const WEB_SOURCES = ["app", "components", "proxy.ts", "instrumentation.ts", "next.config.ts", "postcss.config.mjs"];

/** Set-up talks on standard error, which leaves standard output to the command that follows. */
export function run(command, args, stdio = ["ignore", 2, 2]) {
  const env = { ...process.env, NEXT_TELEMETRY_DISABLED: "1" };
  const shell = process.platform === "win32" && command === "npm";
  const { status } = spawnSync(command, args, { cwd: ROOT, stdio, env, shell });
  if (status !== 0) process.exit(status ?? 1);
}

function filesIn(path) {
  if (!existsSync(path) || path.endsWith(".test.ts")) return [];
  if (!statSync(path).isDirectory()) return [path];
  return readdirSync(path)
    .sort()
    .flatMap((name) => filesIn(join(path, name)));
}

function digestOf(sources) {
  const hash = createHash("sha256");
  for (const file of sources.flatMap((source) => filesIn(join(ROOT, source)))) {
    hash.update(file.slice(ROOT.length)).update(readFileSync(file));
  }
  return hash.digest("hex");
}

/** Does the work unless the stamp says it was done for these very sources. */
function whenChanged(stamp, sources, work) {
  const path = join(ROOT, stamp);
  const digest = digestOf(sources);
  if (existsSync(path) && readFileSync(path, "utf8") === digest) return;
  work();
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, digest);
}

export function install({ npmHasInstalled = false } = {}) {
  const [major, minor] = process.versions.node.split(".").map(Number);
  if (!(major >= 24 || (major === 22 && minor >= 12) || (major === 20 && minor >= 19))) {
    console.error(`Tripwire needs Node 20.19+, 22.12+ or 24+, and this is ${process.version}. Install one of those.`);
    process.exit(1);
  }
  whenChanged("node_modules/.installed", ["package-lock.json"], () => {
    if (npmHasInstalled) return;
    console.error("Installing dependencies…");
    run("npm", ["ci", "--include=dev", "--ignore-scripts", "--loglevel=error"]);
  });
}

export function buildProgram() {
  whenChanged("dist/.built", [...SHARED_SOURCES, "scripts/bundle.js", "scripts/stable-shapes.js"], () =>
    run(process.execPath, ["scripts/bundle.js"]),
  );
}

export function buildClientTypes() {
  whenChanged("dist/.typed", SHARED_SOURCES, () => run(process.execPath, ["scripts/client-types.js"]));
}

export function buildWeb() {
  whenChanged(".next/.built", [...SHARED_SOURCES, ...WEB_SOURCES], () => {
    console.error("Building the dashboard…");
    run(process.execPath, ["node_modules/next/dist/bin/next", "build"]);
    run(process.execPath, ["scripts/unlink-externals.js"]);
  });
}
