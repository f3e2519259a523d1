import { spawnSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { findOnPath } from "./programs.js";
import { ROOT } from "./prepare-checkout.js";

const CACHE = join(ROOT, "node_modules/.cache/caddy");
const UNPACKED = join(CACHE, "usr/bin/caddy");

function findCaddy() {
  return findOnPath(["caddy"]) ?? (existsSync(UNPACKED) ? UNPACKED : undefined);
}

export function requireCaddy() {
  const caddy = findCaddy();
  if (!caddy) throw new Error("The test behind an HTTPS proxy needs Caddy. Install it, and put it on the PATH.");
  return caddy;
}

/** Unpacks Debian's package instead of installing it, which would also start a web server on this machine. */
export function ensureCaddy() {
  if (findCaddy()) return;
  mkdirSync(CACHE, { recursive: true });
  const succeeds = (command, ...args) => spawnSync(command, args, { cwd: CACHE, stdio: "ignore" }).status === 0;
  const download = () => succeeds("apt-get", "download", "caddy");
  if (download() || (succeeds("apt-get", "update") && download())) {
    succeeds(
      "dpkg-deb",
      "--extract",
      readdirSync(CACHE).find((name) => name.endsWith(".deb")),
      ".",
    );
  }
}
