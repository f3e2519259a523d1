import { spawn } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const PROGRAM = join(ROOT, "bin/tripwire.js");

export interface ProcessOptions {
  /** The working folder. Give an earlier server's, to restart on its data or run beside it. */
  folder?: string;
  env?: Record<string, string>;
  /** Another installation's program, in place of this checkout's. */
  program?: string;
}

/** Starts Node with none of this machine's settings. */
function spawnNode(args: string[], { folder = tmpdir(), env }: ProcessOptions) {
  const child = spawn(process.execPath, args, {
    cwd: folder,
    env: { PATH: process.env.PATH, HOME: folder, NODE_ENV: "production", NEXT_TELEMETRY_DISABLED: "1", ...env },
  });
  const printed = { stdout: "", stderr: "" };
  child.stdout.on("data", (chunk) => (printed.stdout += chunk));
  child.stderr.on("data", (chunk) => (printed.stderr += chunk));
  const exited = once(child, "close").then(([code]) => code as number | null);
  return { child, printed, exited };
}

export function spawnTripwire(args: string[], options: ProcessOptions) {
  return spawnNode([options.program ?? PROGRAM, ...args], options);
}

/** `tripwire start`, or the same build under Next's own server, as a hosting platform would run it. */
const SERVERS = {
  launcher: { args: [PROGRAM, "start"], listening: /listening on http:\/\/\S+:(\d+)/ },
  next: {
    args: [join(ROOT, "node_modules/next/dist/bin/next"), "start", ROOT, "--hostname", "127.0.0.1"],
    listening: /Local:\s+http:\/\/\S+:(\d+)/,
  },
};

export type Serving = keyof typeof SERVERS;

/** Runs a command to its end. */
export async function runTripwire(args: string[], options: ProcessOptions & { input?: string } = {}) {
  const { child, printed, exited } = spawnTripwire(args, options);
  child.stdin.on("error", () => undefined).end(options.input);
  return { code: await exited, ...printed };
}

export interface CallOptions {
  token?: string;
  headers?: Record<string, string>;
}

/** A real `tripwire start` on a free port. The caller stops it; one that made its own folder then removes it. */
export async function startServer(options: ProcessOptions & { policy?: object; serving?: Serving } = {}) {
  const folder = options.folder ?? mkdtempSync(join(tmpdir(), "tripwire-server-"));
  if (options.policy) writeFileSync(join(folder, "policy.json"), JSON.stringify(options.policy));
  const env: Record<string, string> = {
    PORT: "0",
    ...(options.policy && { POLICY_FILE: "policy.json" }),
    ...options.env,
  };
  const server = SERVERS[options.serving ?? "launcher"];
  const { child, printed, exited } = spawnNode(options.program ? [options.program, "start"] : server.args, {
    folder,
    env,
  });
  const port = await new Promise<number>((resolve, reject) => {
    child.stdout.on("data", () => {
      const listening = server.listening.exec(printed.stdout);
      if (listening) resolve(Number(listening[1]));
    });
    void exited.then(() => reject(new Error(`The server did not start:\n${printed.stderr}`)));
  });
  const url = `http://127.0.0.1:${port}`;

  /** Calls the API, as the owner unless given a token. */
  async function call(
    method: string,
    path: string,
    body?: unknown,
    { token = env.TRIPWIRE_OWNER_TOKEN, headers }: CallOptions = {},
  ) {
    const response = await fetch(url + path, {
      method,
      headers: { "content-type": "application/json", ...(token && { authorization: `Bearer ${token}` }), ...headers },
      body: body === undefined ? undefined : JSON.stringify(body),
    });
    const text = await response.text();
    const isJson = response.headers.get("content-type")?.includes("json");
    return { status: response.status, headers: response.headers, body: isJson ? JSON.parse(text) : text };
  }

  /** Ends the process and keeps its folder. */
  function kill(signal: NodeJS.Signals = "SIGKILL") {
    child.kill(signal);
    return exited;
  }

  async function stop() {
    await kill("SIGTERM");
    if (!options.folder) rmSync(folder, { recursive: true, force: true });
  }

  return { url, port, folder, env, child, printed, call, kill, stop };
}

export type Server = Awaited<ReturnType<typeof startServer>>;
