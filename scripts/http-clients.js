// The real programs that the tests of `tripwire run` pay with.
import { spawnSync } from "node:child_process";
import { findOnPath, installPackages } from "./programs.js";

/** A Python with requests and httpx. Debian's packages serve only its own, which may not be first on the PATH. */
export function findPython() {
  return ["python3", "/usr/bin/python3"].find(
    (python) => spawnSync(python, ["-c", "import httpx, requests"]).status === 0,
  );
}

function missingPackages() {
  return [
    ...(findOnPath(["curl"]) ? [] : ["curl"]),
    ...(findOnPath(["go"]) ? [] : ["golang-go"]),
    ...(findPython() ? [] : ["python3-httpx", "python3-requests"]),
  ];
}

export function ensureHttpClients() {
  const missing = missingPackages();
  if (missing.length === 0 || (installPackages(...missing) && missingPackages().length === 0)) return;
  console.error(`The tests of \`tripwire run\` need these, which could not be installed: ${missing.join(", ")}.`);
  process.exit(1);
}
