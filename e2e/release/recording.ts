import { mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { brotliDecompressSync } from "node:zlib";
import { startFakeAirwallex } from "@/e2e/fakes/airwallex/server";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { selling } from "@/e2e/fakes/merchant/facilitator";
import { BASE, offer } from "@/e2e/fakes/merchant/quotes";
import { startMerchant } from "@/e2e/fakes/merchant/server";
import { startFakeReppo } from "@/e2e/fakes/reppo/server";
import { startFakeServ } from "@/e2e/fakes/serv/server";
import type { newDeviceKey } from "@/e2e/support/authenticator";
import { GUARDED, TOKENS } from "@/e2e/support/tokens";
import pRetry from "p-retry";

/** Each release has a folder here, named for its version, which `tools/release` wrote. */
export const RELEASES_FOLDER = import.meta.dirname;
export const RELEASES = readdirSync(RELEASES_FOLDER).filter((name) => /^\d+\.\d+\.\d+$/.test(name));

export const BACKUP_FILE = "live.backup.bin";
export const BACKUP_PASSPHRASE = "a passphrase for tests";

/** The key of `Ops-Agent`, which is `ops-agent` in another spelling. */
export const RESPELT_KEY = "respelt-key-for-tests-0123456789";
export const ACCESS = { ...GUARDED, TRIPWIRE_AGENT_KEYS: `ops-agent:${TOKENS.agent},Ops-Agent:${RESPELT_KEY}` };

/** Stored payments name the merchant's address, so it cannot be a free port. Systems hand out only higher ones. */
const MERCHANT_PORT = 18_402;

export type Mode = "demo" | "live";

/** What goes with a data folder: the credentials that open it, and what the release said was in it. */
export interface Recording {
  /** When the server was killed. */
  at: number;
  /** Payments, incidents and mandates, by what each is an example of. */
  ids: Record<string, string>;
  keys: { issued: string; revoked: string };
  cookie: string;
  passkey?: ReturnType<typeof newDeviceKey>;
  wallet?: string;
  /** The owner's replies that only repeat what is stored, by path. */
  stored: Record<string, unknown>;
  /** The fields of replies that are worked out afresh, by path. */
  derived: Record<string, string[]>;
  /** Each incident's state, and that of its transfers. */
  incidents: Record<string, { state: string; attempts: string[] }>;
  /** The receipts that the key of `ops-agent` was shown. */
  shownToAgent: unknown[];
}

export function readRecorded<Contents>(release: string, name: string): Contents {
  return JSON.parse(readFileSync(join(RELEASES_FOLDER, release, name), "utf8"));
}

/** Puts a recorded working folder into `folder`. */
export function unpack(release: string, mode: Mode, folder: string): void {
  const source = join(RELEASES_FOLDER, release, mode);
  for (const packed of readdirSync(source)) {
    const path = join(folder, packed.replace(/\.br$/, "").replaceAll("+", "/"));
    mkdirSync(dirname(path), { recursive: true, mode: 0o700 });
    writeFileSync(path, brotliDecompressSync(readFileSync(join(source, packed))), { mode: 0o600 });
  }
}

/** The outside world of the live folder. The bank keeps its books in `folder`, so they are recorded with it. */
export async function startServices(folder: string) {
  // Another run on this machine may have the port for a moment.
  const merchant = await pRetry(() => startMerchant(MERCHANT_PORT), { retries: 100, factor: 1 });
  const [chain, serv, reppo] = [await startChain(), await startFakeServ(), await startFakeReppo()];
  const bank = await startFakeAirwallex(join(folder, "bank"));
  const sell = (priceUsd: number) => selling(chain, offer(priceUsd, { maxTimeoutSeconds: 300 }));
  return {
    merchant,
    chain,
    serv,
    reppo,
    bank,
    sell,
    env: {
      ...ACCESS,
      ...merchant.env,
      ...bank.env,
      TRIPWIRE_RAIL: "x402",
      X402_NETWORKS: BASE.network,
      SERV_BASE_URL: serv.url,
      SERV_API_KEY: serv.endpoint.apiKey ?? "",
      REPPO_BASE_URL: reppo.url,
      REPPO_API_KEY: reppo.apiKey,
      REPPO_POLL_MS: "50",
      POLICY_FILE: "policy.json",
      TRIPWIRE_PAID_HOLD_MS: "1000",
    },
    close: async () => void (await Promise.all([merchant, chain, serv, reppo, bank].map((fake) => fake.close()))),
  };
}
