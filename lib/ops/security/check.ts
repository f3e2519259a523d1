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
import { fail, type Finding, type HealthCheck, named, warn } from "@/lib/system/health";
import { checkFiles } from "./files";
import { type Findings, verdict } from "./verdict";

const BACKUP_MAX_AGE_MS = 7 * DAY;
const MIN_DISTINCT_CHARACTERS = 8;

const isGuessable = (token?: string): boolean => token !== undefined && new Set(token).size < MIN_DISTINCT_CHARACTERS;

function isInTheClear(url: string): boolean {
  const address = URL.canParse(url) ? new URL(url) : undefined;
  return address?.protocol === "http:" && !isLoopbackHost(address.hostname.replace(/^\[|\]$/g, ""));
}

function checkSettings(config: Config, problems: string[]): Findings {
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
  const useHttps = "Put an https proxy in front and set PUBLIC_URL; use https for a remote database";
  const unlimited = [config.rateLimitPerMin === 0 && "agents may send without limit"];
  const rate = `${config.rateLimitPerMin} intents a minute for each agent`;
  return {
    Settings: verdict(problems, "all are valid", "Correct them in .env or the environment"),
    Tokens: verdict(
      access,
      "the owner signs in, and no token is a simple pattern",
      "Make each with: openssl rand -hex 24",
    ),
    Transport: verdict(transport, "loopback or https only", useHttps),
    "Rate limit": verdict(unlimited, rate, "Set TRIPWIRE_RATE_LIMIT_PER_MIN above 0"),
  };
}

function checkLimits(policy: Policy | undefined): Finding {
  const fix = "Edit the policy, then run: tripwire policy apply FILE";
  if (!policy) return fail("no policy of your own is in force", fix);
  const { autoPause, allowanceUsd, perPaymentCapUsd } = policy;
  const faults = [
    autoPause === false && "autoPause is off",
    allowanceUsd > 0 && perPaymentCapUsd >= allowanceUsd && "one payment may take the whole allowance",
  ];
  return verdict(faults, "payments are capped and the breakers are on", fix);
}

async function checkBackup({ db, clock, config }: OpenStore): Promise<Finding> {
  if (config.database.kind === "remote")
    return warn("not checked: the database is remote", "Turn on its host's snapshots");
  const [last] = await latestEvents(db.read, eq(ledgerEvents.topic, BACKUPS));
  const detail = last ? `the last was written at ${isoTime(last.at)}` : "none has been written";
  const isStale = !last || clock.now() - last.at > BACKUP_MAX_AGE_MS;
  return verdict([isStale && detail], detail, "Run tripwire backup FILE at least weekly");
}

async function checkRecords(store: OpenStore): Promise<Findings> {
  const unanchored =
    store.anchor?.read() === "missing" && `${store.anchor.path} is missing, so a cut-off end would not show`;
  const { problem, events } = await verifyLedger(store);
  const tokenAlone = !(await hasPasskey(store.db.read, OWNER.id)) && "the owner token alone can approve payments";
  const verify = "Run tripwire ledger verify, with --head if you kept one";
  return {
    Ledger: verdict([problem, events > 0 && unanchored], `verifies up to event ${events}`, verify),
    Passkey: verdict([tokenAlone], "approvals need a passkey", "Add one on the dashboard, under Settings"),
    Backup: await checkBackup(store),
  };
}

async function checkStored(config: Config): Promise<Findings> {
  const { database } = config;
  if (database.kind === "file" && !existsSync(database.path))
    return { Ledger: warn(`not checked: there is no ${database.path}`, "Run this again after the first start") };
  return withStore(config, checkRecords).catch((error) => ({ Ledger: fail(messageOf(error), "Run tripwire doctor") }));
}

/** Holds the installation to what real money needs, in demo mode too. */
export async function checkSecurity(config: Config, problems: string[]): Promise<HealthCheck[]> {
  return named({
    ...checkFiles(config),
    ...checkSettings(config, problems),
    Limits: checkLimits((await checkState(config)).policy),
    ...(await checkStored(config)),
  });
}
