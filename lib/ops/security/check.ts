import { existsSync } from "node:fs";
import { eq } from "drizzle-orm";
import { OWNER } from "@/lib/identity/principal";
import { hasPasskey } from "@/lib/identity/passkeys";
import { messageOf } from "@/lib/core/errors";
import { DAY, isoTime } from "@/lib/core/time";
import type { Config } from "@/lib/config/config";
import { isLoopbackHost } from "@/lib/config/safety-rules";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { latestEvents } from "@/lib/ledger/ledger";
import { verifyLedger } from "@/lib/reports/verify";
import type { Policy } from "@/lib/ladder/policy";
import { checkState } from "@/lib/ops/doctor/state-health";
import { type OpenStore, withStore } from "@/lib/runtime/store";
import { BACKUPS } from "@/lib/ops/backup/manifest";
import { type HealthCheck, warn } from "@/lib/system/health";
import { checkFiles } from "./files";
import { verdict } from "./verdict";

const BACKUP_MAX_AGE_MS = 7 * DAY;
const MIN_DISTINCT_CHARACTERS = 8;

const isGuessable = (token?: string): boolean => token !== undefined && new Set(token).size < MIN_DISTINCT_CHARACTERS;

function isInTheClear(url: string): boolean {
  const address = URL.canParse(url) ? new URL(url) : undefined;
  return address?.protocol === "http:" && !isLoopbackHost(address.hostname.replace(/^\[|\]$/g, ""));
}

function checkSettings(config: Config, problems: string[]): HealthCheck[] {
  const { ownerToken, viewerToken, rootSecret, agentKeys, host, publicUrl, database } = config;
  const tokens = [ownerToken, viewerToken, rootSecret, ...agentKeys.map(({ key }) => key)];
  const access = [
    !ownerToken && "without TRIPWIRE_OWNER_TOKEN, every program on this machine is the owner",
    tokens.some(isGuessable) && "a token or key is a repeated pattern",
  ];
  const transport = [
    (isInTheClear(publicUrl) || (!isLoopbackHost(host) && !publicUrl.startsWith("https:"))) &&
      "the dashboard is served beyond this machine without https",
    database.kind === "remote" && isInTheClear(database.url) && "DATABASE_URL is plain http",
  ];
  const unlimited = config.rateLimitPerMin === 0 && "agents may send without limit";
  return [
    verdict("Settings", problems, "all are valid", "Correct them in .env or the environment"),
    verdict(
      "Tokens",
      access,
      "the owner signs in, and no token is a simple pattern",
      "Make each with: openssl rand -hex 24",
    ),
    verdict(
      "Transport",
      transport,
      "loopback or https only",
      "Put an https proxy in front and set PUBLIC_URL; use https for a remote database",
    ),
    verdict(
      "Rate limit",
      [unlimited],
      `${config.rateLimitPerMin} intents a minute for each agent`,
      "Set TRIPWIRE_RATE_LIMIT_PER_MIN above 0",
    ),
  ];
}

function checkLimits(policy: Policy | undefined): HealthCheck {
  const faults = policy
    ? [
        policy.autoPause === false && "autoPause is off",
        policy.allowanceUsd > 0 &&
          policy.perPaymentCapUsd >= policy.allowanceUsd &&
          "one payment may take the whole allowance",
      ]
    : ["no policy of your own is in force"];
  return verdict(
    "Limits",
    faults,
    "payments are capped and the breakers are on",
    "Edit the policy, then run: tripwire policy apply FILE",
  );
}

async function checkBackup({ db, clock, config }: OpenStore): Promise<HealthCheck> {
  if (config.database.kind === "remote")
    return { name: "Backup", ...warn("not checked: the database is remote", "Turn on its host's snapshots") };
  const [last] = await latestEvents(db.read, eq(ledgerEvents.topic, BACKUPS));
  const detail = last ? `the last was written at ${isoTime(last.at)}` : "none has been written";
  const isStale = !last || clock.now() - last.at > BACKUP_MAX_AGE_MS;
  return verdict("Backup", [isStale && detail], detail, "Run tripwire backup FILE at least weekly");
}

async function checkRecords(store: OpenStore): Promise<HealthCheck[]> {
  const unanchored =
    store.anchor?.read() === "missing" && `${store.anchor.path} is missing, so a cut-off end would not show`;
  const { problem, events } = await verifyLedger(store);
  const tokenAlone = !(await hasPasskey(store.db.read, OWNER.id)) && "the owner token alone can approve payments";
  return [
    verdict(
      "Ledger",
      [problem, events > 0 && unanchored],
      `verifies up to event ${events}`,
      "Run tripwire ledger verify, with --head if you kept one",
    ),
    verdict("Passkey", [tokenAlone], "approvals need a passkey", "Add one on the dashboard, under Settings"),
    await checkBackup(store),
  ];
}

async function checkStored(config: Config): Promise<HealthCheck[]> {
  const { database } = config;
  if (database.kind === "file" && !existsSync(database.path))
    return [
      { name: "Ledger", ...warn(`not checked: there is no ${database.path}`, "Run this again after the first start") },
    ];
  return withStore(config, checkRecords).catch((error: unknown) => [
    verdict("Ledger", [messageOf(error)], "", "Run tripwire doctor"),
  ]);
}

/** Holds the installation to what real money needs, in demo mode too. */
export async function checkSecurity(config: Config, problems: string[]): Promise<HealthCheck[]> {
  return [
    ...checkFiles(config),
    ...checkSettings(config, problems),
    checkLimits((await checkState(config)).policy),
    ...(await checkStored(config)),
  ];
}
