import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { brotliCompressSync, constants } from "node:zlib";
import type { Recording } from "@/e2e/release/recording";
import { fieldsOf } from "@/e2e/release/surface";
import { TOKENS } from "@/e2e/support/tokens";
import type { Owner } from "./owner";

/** A working folder whose server has just been killed. */
export type Filled = Pick<Recording, "ids" | "keys" | "cookie" | "passkey" | "wallet"> & {
  env: Record<string, string>;
};

export function gate() {
  let open!: () => void;
  const opened = new Promise<void>((resolve) => (open = resolve));
  return { open, opened };
}

/** Throws if a file names one of `localPaths`, which mean nothing on another machine. */
export function pack(folder: string, target: string, localPaths: string[]): void {
  mkdirSync(target, { recursive: true });
  for (const name of readdirSync(folder, { recursive: true, encoding: "utf8" })) {
    if (statSync(join(folder, name)).isDirectory() || name.endsWith("-shm")) continue;
    const bytes = readFileSync(join(folder, name));
    const named = localPaths.find((path) => bytes.includes(path));
    if (named) throw new Error(`${name} holds the path ${named}.`);
    const packed = brotliCompressSync(bytes, { params: { [constants.BROTLI_PARAM_LGWIN]: 24 } });
    writeFileSync(join(target, `${name.replaceAll("/", "+")}.br`), packed);
  }
}

/** What the release shows of a folder. */
export async function readBack({ get }: Owner) {
  const [{ receipts }, board] = [await get("/api/receipts?limit=200"), await get("/api/payouts")];
  const stored = ["receipts?limit=200", "policy", "policy/versions", "mandates", "lessons", "passkeys"];
  const derived = ["state", "agents", "agent/policy?agentId=ops-agent", "payouts", "ledger/verify"];
  stored.push("payouts/suppliers");
  for (const { id, response } of receipts) {
    if (response) stored.push(`receipts/${id}/response`, `receipts/${id}/response?version=sanitized`);
  }
  const incidents: Recording["incidents"] = {};
  for (const { id, state } of board.incidents) {
    const path = `payouts/incidents/${id}`;
    const { attempts } = await get(`/api/${path}`);
    incidents[id] = { state, attempts: attempts.map((attempt: { state: string }) => attempt.state) };
    derived.push(path);
    stored.push(`${path}/inbox`);
    if (await get(`/api/${path}/certificate`).catch(() => undefined)) stored.push(`${path}/certificate`);
  }
  async function read<Kept>(paths: string[], keep: (reply: unknown) => Kept): Promise<Record<string, Kept>> {
    const entries = paths.map(async (path) => [`/api/${path}`, keep(await get(`/api/${path}`))]);
    return Object.fromEntries(await Promise.all(entries));
  }
  return {
    stored: await read(stored, (reply) => reply),
    derived: await read(derived, (reply) => fieldsOf(reply)),
    incidents,
    shownToAgent: (await get("/api/receipts?limit=200", TOKENS.agent)).receipts,
  };
}
