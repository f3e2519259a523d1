import { accessSync, constants, existsSync } from "node:fs";
import { dirname } from "node:path";
import { pathToFileURL } from "node:url";
import { createClient } from "@libsql/client";
import { sql } from "drizzle-orm";
import { drizzle, type LibSQLDatabase } from "drizzle-orm/libsql";
import { readMigrationFiles } from "drizzle-orm/migrator";
import { listChannels } from "@/lib/alerts/channels";
import { shortfalls } from "@/lib/approvals/quorum";
import type { Sql } from "@/lib/db/sql";
import { weakenedBy } from "@/lib/ladder/quorum";
import { messageOf } from "@/lib/core/errors";
import { fingerprintOf } from "@/lib/core/json";
import { isoTime } from "@/lib/core/time";
import type { Config } from "@/lib/config/config";
import { describeLocation } from "@/lib/db/database";
import { meta } from "@/lib/db/schema/ledger";
import { halts } from "@/lib/db/schema/safety";
import type { Policy } from "@/lib/ladder/policy";
import { readHead } from "@/lib/ledger/ledger";
import { formatUsd, usd } from "@/lib/core/money/usd";
import { readPolicyFile } from "@/lib/policy/file";
import { currentVersion, NEEDS_QUORUM, type PolicyVersion, yieldsToFile } from "@/lib/policy/versions";
import { haltFileIn, readHaltFile } from "@/lib/safety/halt";
import { fail, type Finding, type HealthCheck, ok, warn } from "@/lib/system/health";
import { deriveKey } from "@/lib/system/keys";
import { packagePath } from "@/lib/system/package-path";
import { findRootSecret, secretFileIn } from "@/lib/runtime/secret";
import { anchorPathOf } from "@/lib/runtime/store";

interface Stored {
  database: Finding;
  inForce?: PolicyVersion;
  haltReason?: string;
  alerts?: HealthCheck[];
  /** Quorums that too few people exist to meet. */
  shortfalls?: string[];
}

const ELSEWHERE = "point DATABASE_URL at another database";

/** A live server does not start from nothing while a ledger's head is kept for it. */
function lostRecords(config: Config, problem: string): Finding | undefined {
  const anchorPath = anchorPathOf(config);
  if (!config.live || !anchorPath || !existsSync(anchorPath)) return undefined;
  return fail(`${problem}, though it has been used`, `Restore it. To start from nothing, delete ${anchorPath}`);
}

function missingFile(config: Config, path: string): Finding {
  const lost = lostRecords(config, `${path} is gone`);
  if (lost) return lost;
  let folder = dirname(path);
  while (!existsSync(folder)) folder = dirname(folder);
  try {
    accessSync(folder, constants.W_OK);
    return ok(`${path} will be made at the first start`);
  } catch {
    return fail(`${folder} cannot be written to`, "Set TRIPWIRE_DATA_DIR to a folder that this user owns");
  }
}

/** Reads how each channel's last delivery went, and sends nothing. `db` is absent before the first start. */
async function checkChannels({ alerts, live }: Config, db: Sql | undefined): Promise<HealthCheck[]> {
  const name = "Alerts";
  const channels = db ? await listChannels(db, { notifier: alerts.chat, eventSink: alerts.events }) : [];
  if (live && channels.length === 0 && !alerts.chat && !alerts.events) {
    const fix = "Turn on notifications or add an email address in Settings, or set NOTIFY_WEBHOOK_URL";
    return [{ name, state: "warn", detail: "not set up: only the dashboard tells you", fix }];
  }
  return channels
    .filter(({ lastError }) => lastError)
    .map(({ label, personName, lastError }) => ({
      name,
      state: "fail",
      detail: `${label}${personName ? ` (${personName})` : ""} is failing. ${lastError}`,
      fix: "Mend it, then press its Test button in Settings",
    }));
}

async function examine(read: LibSQLDatabase & Sql, config: Config): Promise<Stored> {
  const name = describeLocation(config.database);
  const tables = await read.values(sql`SELECT name FROM sqlite_schema WHERE type = 'table'`);
  const emptied = lostRecords(config, `${name} is empty`);
  if (tables.length === 0)
    return { database: emptied ?? ok(`${name} is empty, and will be set up at the first start`) };

  const [applied] = await read.values<[number]>(sql`SELECT count(*) FROM __drizzle_migrations`);
  const pending = readMigrationFiles({ migrationsFolder: packagePath("drizzle") }).length - (applied?.[0] ?? 0);
  if (pending < 0) return { database: fail(`a newer release wrote ${name}`, "Upgrade Tripwire") };
  if (emptied && (await readHead(read)).seq === 0) return { database: emptied };

  const claimed = Object.fromEntries((await read.select().from(meta)).map((row) => [row.name, row.value]));
  const mode = config.live ? "live" : "demo";
  if ((claimed.mode ?? mode) !== mode) {
    return { database: fail(`${name} holds ${claimed.mode} data`, `For ${mode} mode, ${ELSEWHERE}`) };
  }
  const secret = findRootSecret(config);
  if (claimed.secret && claimed.secret !== (secret && deriveKey(secret, "fingerprint").toString("hex"))) {
    const fix = `Put back the TRIPWIRE_SECRET or the ${secretFileIn(config.dataDir)} it was made with`;
    return { database: fail(`${name} was written with another secret`, fix) };
  }
  const inForce = await currentVersion(read).catch(() => undefined);
  return {
    database: ok(pending > 0 ? `${name}, to be upgraded at the next start` : name),
    inForce,
    shortfalls: pending > 0 ? [] : await shortfalls(read, inForce?.policy.approvals),
    haltReason: (await read.select().from(halts).get())?.reason,
    alerts: pending > 0 ? undefined : await checkChannels(config, read),
  };
}

/** Not through `openStore`, which would create, migrate and claim the database. */
async function readStored(config: Config): Promise<Stored> {
  const { database } = config;
  if (database.kind === "file" && !existsSync(database.path)) return { database: missingFile(config, database.path) };
  try {
    const client = createClient(
      database.kind === "file"
        ? { url: pathToFileURL(database.path).href, timeout: 1000 }
        : { url: database.url, authToken: database.authToken },
    );
    return await examine(drizzle({ client }), config).finally(() => client.close());
  } catch (error) {
    const fix =
      database.kind === "file" ? `Restore a backup, or ${ELSEWHERE}` : "Check DATABASE_URL and DATABASE_AUTH_TOKEN";
    return { database: fail(`${describeLocation(database)} cannot be read: ${messageOf(error)}`, fix) };
  }
}

function limitsOf({ allowanceUsd, perPaymentCapUsd }: Policy): string {
  return `${formatUsd(usd(allowanceUsd))} allowance, ${formatUsd(usd(perPaymentCapUsd))} cap`;
}

/** The policy that the next start would run under, and where it comes from. */
function policyAtStart(
  { policyFile, privateHosts, live }: Config,
  inForce?: PolicyVersion,
): Finding & { policy?: Policy } {
  const saved = inForce && `version ${inForce.version}, applied on ${isoTime(inForce.at)}`;
  if (!policyFile) {
    if (inForce && inForce.source !== "default") {
      return { ...ok(`${saved}: ${limitsOf(inForce.policy)}`), policy: inForce.policy };
    }
    return live ? fail("there is none yet", "Copy policy.example.json and set POLICY_FILE") : ok("the demo policy");
  }
  let policy: Policy;
  try {
    policy = readPolicyFile(policyFile, privateHosts);
  } catch (error) {
    return fail("the file cannot be used", messageOf(error));
  }
  if (inForce && weakenedBy(inForce.policy, policy).length > 0) {
    const detail = `${saved}, is in force: ${policyFile} would lower its quorum`;
    return { ...warn(detail, NEEDS_QUORUM), policy: inForce.policy };
  }
  const ownerApplied = inForce && !yieldsToFile(inForce);
  if (!ownerApplied || fingerprintOf(inForce.policy) === fingerprintOf(policy)) {
    const changed = inForce && fingerprintOf(inForce.policy) !== fingerprintOf(policy);
    return { ...ok(`${policyFile}${changed ? ", from the next start" : ""}: ${limitsOf(policy)}`), policy };
  }
  const detail = `${saved}, is in force and differs from the file: ${limitsOf(inForce.policy)}`;
  return { ...warn(detail, `To use the file, run: tripwire policy apply ${policyFile}`), policy: inForce.policy };
}

/** The database, the policy and the halt, read without changing any of them. */
export async function checkState(config: Config): Promise<{ checks: HealthCheck[]; policy?: Policy }> {
  const stored = await readStored(config);
  const { policy, ...finding } = policyAtStart(config, stored.inForce);
  const checks: HealthCheck[] = [
    { name: "Database", ...stored.database },
    { name: "Policy", ...finding },
    ...(stored.alerts ?? (await checkChannels(config, undefined))),
  ];
  if (stored.shortfalls?.length) {
    const fix = "Run tripwire people invite, tripwire people confirm or tripwire people lift-quorum";
    checks.push({ name: "Quorum", state: "warn", detail: stored.shortfalls.join(" "), fix });
  }
  const haltReason = stored.haltReason ?? readHaltFile(haltFileIn(config.dataDir))?.reason;
  if (haltReason !== undefined) {
    checks.push({ name: "Halt", state: "warn", detail: `halted: ${haltReason}`, fix: "Run tripwire resume" });
  }
  return { checks, policy };
}
