import { resolve } from "node:path";
import { z } from "zod";
import type { Environment, Variables } from "./environment";
import { list, oneOf, readSettings, text, wholeNumber } from "./setting";

const networks = list.pipe(z.array(z.string().regex(/^eip155:\d+$/, "must list networks such as eip155:8453")));

const RAIL_SETTINGS = {
  TRIPWIRE_RAIL: oneOf(["simulated", "kite", "x402"]).optional(),
  KITE_MODE: oneOf(["mock", "kpass"]).default("mock"),
  KITE_PAY_FROM: oneOf(["allowance", "session"]).default("allowance"),
  KITE_SESSION_ID: z
    .string()
    .regex(/^\w[\w.-]*$/, "must be a session id from kpass session list")
    .optional(),
  KITE_POLL_MS: wholeNumber(10, 60_000).default(2000),
  KPASS_BIN: z.string().default("kpass"),
  KSEARCH_BIN: z.string().default("ksearch"),
  X402_PRIVATE_KEY: z
    .string()
    .regex(/^(0x)?[0-9a-f]{64}$/i, "must be 64 hexadecimal digits")
    .optional(),
  X402_NETWORKS: networks.default(["eip155:84532"]),
  X402_RPC_URL: z.url({ protocol: /^https?$/, error: "must be the address of a JSON-RPC endpoint" }).optional(),
  TRIPWIRE_WALLET_PASSPHRASE: text,
};

export interface RailsConfig {
  rail: "simulated" | "kite" | "x402";
  kite: {
    kpassBin: string;
    ksearchBin: string;
    cwd: string;
    /** All that a Kite program is shown of the environment. */
    env: Record<string, string>;
    payFrom: { kind: "allowance" } | { kind: "session"; sessionId: string };
    pollMs: number;
  };
  x402: { privateKey?: `0x${string}`; networks: string[]; rpcUrl?: string; walletPassphrase?: string };
}

const PASSED_TO_KITE =
  /^(PATH|HOME|USER|LANG|LC_ALL|TZ|TMPDIR|TEMP|TMP|USERPROFILE|APPDATA|SYSTEMROOT|XDG_\w+|SSL_CERT_(FILE|DIR)|NODE_EXTRA_CA_CERTS|(HTTPS?|NO)_PROXY)$/i;
/** The programs' own settings: without them Tripwire could reach another account than the owner's shell does. */
const KITES_OWN = /^(KPASS|KSEARCH|KITE_PASSPORT)_(?!BIN$|LOGIN_CODE$)/;

function kiteEnvironment(variables: Variables): Record<string, string> {
  const passed = Object.entries(variables).flatMap(([name, value]) =>
    value && (PASSED_TO_KITE.test(name) || KITES_OWN.test(name)) ? [[name, value]] : [],
  );
  return Object.fromEntries(passed);
}

export function readRailsConfig({ cwd, variables }: Environment, problems: string[]): RailsConfig {
  const settings = readSettings(RAIL_SETTINGS, variables, problems);
  const { KITE_SESSION_ID: sessionId, X402_PRIVATE_KEY: key } = settings;
  const fromSession = settings.KITE_PAY_FROM === "session";
  if (fromSession && !sessionId) problems.push("KITE_SESSION_ID is needed when KITE_PAY_FROM=session.");
  const program = (name: string): string =>
    /[\\/]/.test(name) ? resolve(/* turbopackIgnore: true */ cwd, name) : name;
  return {
    rail: settings.TRIPWIRE_RAIL ?? (settings.KITE_MODE === "kpass" ? "kite" : "simulated"),
    kite: {
      kpassBin: program(settings.KPASS_BIN),
      ksearchBin: program(settings.KSEARCH_BIN),
      cwd,
      env: kiteEnvironment(variables),
      payFrom: fromSession && sessionId ? { kind: "session", sessionId } : { kind: "allowance" },
      pollMs: settings.KITE_POLL_MS,
    },
    x402: {
      privateKey: key ? `0x${key.replace(/^0x/i, "")}` : undefined,
      networks: settings.X402_NETWORKS,
      rpcUrl: settings.X402_RPC_URL,
      walletPassphrase: settings.TRIPWIRE_WALLET_PASSPHRASE,
    },
  };
}
