import { existsSync } from "node:fs";
import { SECOND } from "@/lib/core/time";
import type { DatabaseLocation } from "@/lib/db/database";
import { MB } from "@/lib/core/bytes";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { z } from "zod";
import type { Environment } from "./environment";
import { flag, list, oneOf, readSettings, secret, type SettingsOf, text, webAddress, wholeNumber } from "./setting";

const agentKeys = list.transform((entries, context) => {
  const keys = entries.map((entry) => {
    const [, agentId = "", key = ""] = /^([^:]*?)\s*:\s*(.*)$/.exec(entry) ?? [];
    return { agentId, key };
  });
  for (const { agentId, key } of keys) {
    const problem = secret.safeParse(key).error?.issues[0]?.message;
    if (agentId === "" || agentId.length > 100) context.addIssue("must look like agentId:key,agentId:key");
    else if (problem) context.addIssue(`has a key for ${agentId} that ${problem}`);
  }
  return keys;
});

const databaseUrl = z
  .string()
  .regex(/^(file:.|https?:\/\/.|libsql:\/\/.)/, "must start with file:, https:// or libsql://");

const SERVER_SETTINGS = {
  HOST: z.string().default("127.0.0.1"),
  PORT: wholeNumber(0, 65_535).default(8787),
  PUBLIC_URL: webAddress.optional(),
  COOKIE_SECURE: z.union([oneOf(["auto"]), flag], "must be auto, 1 or 0").default("auto"),
  TRIPWIRE_TRUST_PROXY: wholeNumber(0, 10).default(0),
  TRIPWIRE_OWNER_TOKEN: secret.optional(),
  TRIPWIRE_VIEWER_TOKEN: secret.optional(),
  TRIPWIRE_AGENT_KEYS: agentKeys.default([]),
  TRIPWIRE_SECRET: secret.optional(),
  CRON_SECRET: z.string().min(16, "must be at least 16 characters").optional(),
  TRIPWIRE_OPERATOR: z.string().max(100, "must be at most 100 characters").default("owner"),
  POLICY_FILE: text,
  TRIPWIRE_DATA_DIR: z.string().default("data"),
  DATABASE_URL: databaseUrl.optional(),
  DATABASE_AUTH_TOKEN: text,
  STATE_FILE: text,
  TRIPWIRE_PRIVATE_HOSTS: list.default([]),
  TRIPWIRE_RATE_LIMIT_PER_MIN: wholeNumber(0, 100_000_000).default(600),
  TRIPWIRE_WALLET_POLL_SECONDS: wholeNumber(1, 3600).default(15),
  TRIPWIRE_MAX_REQUEST_MB: wholeNumber(1, 100_000).default(100),
  TRIPWIRE_MAX_ANSWER_MB: wholeNumber(1, 100_000).default(1024),
  TRIPWIRE_MAX_SILENCE_SECONDS: wholeNumber(1, 86_400).default(300),
  TRIPWIRE_MAX_CALL_SECONDS: wholeNumber(1, 86_400).default(3600),
  TRIPWIRE_BODY_STORE_MB: wholeNumber(1, 100_000_000).default(10_240),
  TRIPWIRE_BACKGROUND: flag.default(true),
  TRIPWIRE_LOG_LEVEL: oneOf(["debug", "info", "warn", "error", "silent"]).default("info"),
  TRIPWIRE_PUBLIC_DEMO: flag.default(false),
  TRIPWIRE_ALLOWED_HOSTS: list.default([]),
  TRIPWIRE_DEMO_IDLE_RESET_MS: wholeNumber(0, 86_400_000).default(0),
};

const SERVERLESS_DEFAULTS = {
  TRIPWIRE_TRUST_PROXY: "1",
  TRIPWIRE_BACKGROUND: "0",
  TRIPWIRE_DATA_DIR: join(/* turbopackIgnore: true */ tmpdir(), "tripwire"),
};

type Settings = SettingsOf<typeof SERVER_SETTINGS>;

function databaseOf(settings: Settings, cwd: string, defaultPath: string): DatabaseLocation {
  const { DATABASE_URL: url, DATABASE_AUTH_TOKEN: authToken, STATE_FILE } = settings;
  if (url && !url.startsWith("file:")) return { kind: "remote", url, authToken };
  const path = url?.startsWith("file:///") ? fileURLToPath(url) : url?.replace(/^file:(\/\/)?/, "");
  return { kind: "file", path: resolve(/* turbopackIgnore: true */ cwd, path ?? STATE_FILE ?? defaultPath) };
}

export function localAddress(host: string, port: number): string {
  if (host === "0.0.0.0" || host === "::") return `http://localhost:${port}`;
  return `http://${host.includes(":") ? `[${host}]` : host}:${port}`;
}

function serverConfigOf(settings: Settings, cwd: string, { live, serverless }: { live: boolean; serverless: boolean }) {
  const dataDir = resolve(/* turbopackIgnore: true */ cwd, settings.TRIPWIRE_DATA_DIR);
  const lowerCase = (hosts: string[]): string[] => hosts.map((host) => host.toLowerCase());
  return {
    host: settings.HOST,
    port: settings.PORT,
    /** The base of links in alerts: `PUBLIC_URL`, or the address the server listens on. */
    publicUrl: settings.PUBLIC_URL ?? localAddress(settings.HOST, settings.PORT),
    hasPublicUrl: settings.PUBLIC_URL !== undefined,
    cookieSecure: settings.COOKIE_SECURE,
    /** How many proxies stand in front, whose forwarded headers count. */
    trustProxy: settings.TRIPWIRE_TRUST_PROXY,
    /** Without one, everyone on localhost is the owner. */
    ownerToken: settings.TRIPWIRE_OWNER_TOKEN,
    viewerToken: settings.TRIPWIRE_VIEWER_TOKEN,
    agentKeys: settings.TRIPWIRE_AGENT_KEYS,
    rootSecret: settings.TRIPWIRE_SECRET,
    cronSecret: settings.CRON_SECRET,
    /** The name written on the owner's actions. */
    operator: settings.TRIPWIRE_OPERATOR,
    policyFile: settings.POLICY_FILE && resolve(/* turbopackIgnore: true */ cwd, settings.POLICY_FILE),
    dataDir,
    database: databaseOf(settings, cwd, `${dataDir}/${live ? "live" : "demo"}.db`),
    privateHosts: lowerCase(settings.TRIPWIRE_PRIVATE_HOSTS),
    rateLimitPerMin: settings.TRIPWIRE_RATE_LIMIT_PER_MIN,
    walletPollMs: settings.TRIPWIRE_WALLET_POLL_SECONDS * SECOND,
    /** What one call to a merchant may carry and take, and how much of it is kept. */
    limits: {
      maxRequestBytes: settings.TRIPWIRE_MAX_REQUEST_MB * MB,
      maxAnswerBytes: settings.TRIPWIRE_MAX_ANSWER_MB * MB,
      silenceMs: settings.TRIPWIRE_MAX_SILENCE_SECONDS * SECOND,
      totalMs: settings.TRIPWIRE_MAX_CALL_SECONDS * SECOND,
      maxStoredBytes: settings.TRIPWIRE_BODY_STORE_MB * MB,
    },
    /** Whether this process looks for due work by itself. Off, only requests and the tick drive payments. */
    background: settings.TRIPWIRE_BACKGROUND,
    /** On a platform such as Vercel: no lasting disk, no long-lived process, and one proxy in front. */
    serverless,
    logLevel: settings.TRIPWIRE_LOG_LEVEL,
    publicDemo: settings.TRIPWIRE_PUBLIC_DEMO
      ? { allowedHosts: lowerCase(settings.TRIPWIRE_ALLOWED_HOSTS), idleResetMs: settings.TRIPWIRE_DEMO_IDLE_RESET_MS }
      : undefined,
  };
}

export type ServerConfig = ReturnType<typeof serverConfigOf>;

export function readServerConfig({ cwd, variables }: Environment, live: boolean, problems: string[]): ServerConfig {
  const serverless = Boolean(variables.VERCEL);
  const settings = readSettings(
    SERVER_SETTINGS,
    serverless ? { ...SERVERLESS_DEFAULTS, ...variables } : variables,
    problems,
  );
  return serverConfigOf(settings, cwd, { live, serverless });
}

/** With `PORT=0` the port is known only once the server listens. */
export function listeningOn<Whole extends ServerConfig>(config: Whole, port: number): Whole {
  return { ...config, port, publicUrl: config.hasPublicUrl ? config.publicUrl : localAddress(config.host, port) };
}

/** A command that only reads must not create a database by looking for one. */
export function hasDatabase({ database }: ServerConfig): boolean {
  return database.kind !== "file" || existsSync(/* turbopackIgnore: true */ database.path);
}
