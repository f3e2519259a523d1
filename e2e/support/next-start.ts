import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer, type AddressInfo } from "node:net";
import { fileURLToPath } from "node:url";

export async function freePort() {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const { port } = probe.address() as AddressInfo;
  await once(probe.close(), "close");
  return port;
}

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));

/** The same build under Next's own server, as a hosting platform would run it. */
export function spawnNextStart(port: number, folder: string, env: Record<string, string>) {
  const args = [`${ROOT}node_modules/next/dist/bin/next`, "start", ROOT, "--hostname", "127.0.0.1", "--port", String(port)];
  return spawn(process.execPath, args, { cwd: folder, env: { PATH: process.env.PATH, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1", ...env } });
}
