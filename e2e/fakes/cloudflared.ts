import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

/** Logs as a quick tunnel does: on stderr, with a new address each time, and the address before the connection. */
const PROGRAM = `#!${process.execPath}
const { appendFileSync, existsSync } = require("node:fs");
const call = { pid: process.pid, args: process.argv.slice(2), env: Object.keys(process.env) };
appendFileSync(__dirname + "/calls", JSON.stringify(call) + "\\n");
console.error("INF Requesting new quick Tunnel on https://api.trycloudflare.com");
console.error("INF |  https://fake-" + process.pid + ".trycloudflare.com  |");
if (existsSync(__dirname + "/blocked")) {
  console.error("ERR Failed to dial a quic connection");
  process.exitCode = 1;
} else {
  console.error("INF Registered tunnel connection connIndex=0");
  setInterval(() => undefined, 1000);
}
`;

/** A `cloudflared` program in a folder of its own, for the PATH. */
export function fakeCloudflared(parent: string) {
  const folder = join(parent, "bin");
  mkdirSync(folder);
  writeFileSync(join(folder, "cloudflared"), PROGRAM, { mode: 0o755 });
  const calls = (): { pid: number; args: string[]; env: string[] }[] =>
    readFileSync(join(folder, "calls"), "utf8")
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line));
  return { folder, calls, blockEdge: () => writeFileSync(join(folder, "blocked"), "") };
}
