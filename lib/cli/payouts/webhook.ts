import { randomUUID } from "node:crypto";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { subscribe, type Subscription, unsubscribe } from "@/lib/adapters/airwallex/subscriptions";
import { type Delivery, signDelivery, WEBHOOK_PATH } from "@/lib/adapters/airwallex/webhook";
import { callService, type ServiceRequest } from "@/lib/adapters/service-call";
import { print, reportChecks, type ReportOptions } from "@/lib/cli/output";
import type { Config } from "@/lib/config/config";
import { TripwireError } from "@/lib/core/errors";
import { MINUTE } from "@/lib/core/time";
import { systemClock } from "@/lib/system/clock";
import { fail, type HealthCheck, ok } from "@/lib/system/health";
import { readTextFile, replaceTextFile } from "@/lib/system/text-file";
import { connectAccount, readAccountSettings } from "./account";

const MAX_ENV_BYTES = 256 * 1024;
const WEBHOOK_LINE = /^\s*(export\s+)?AWX_WEBHOOK_(ID|SECRET)\s*[=:]/i;

/** A bare origin gains the webhook's path. */
function endpointOf(address: string, protocols: string[]): URL {
  const url = URL.canParse(address) ? new URL(address) : undefined;
  if (!url || !protocols.includes(url.protocol) || url.username) {
    throw new TripwireError(
      "invalid_request",
      `--url must be the listener's public address, such as https://HOST${WEBHOOK_PATH}.`,
    );
  }
  return url.pathname === "/" ? new URL(WEBHOOK_PATH, url) : url;
}

/** Keeps every other line. */
function saveToEnv(cwd: string, lines: string[]): void {
  const path = join(cwd, ".env");
  const earlier = existsSync(path)
    ? readTextFile(path, MAX_ENV_BYTES).replaceAll("\x1a", "").trimEnd().split("\n")
    : [];
  const kept = earlier.filter((line) => !WEBHOOK_LINE.test(line));
  replaceTextFile(path, `${[...kept, ...lines].join("\n")}\n`, 0o600);
}

export function saveSubscription({ environment }: Config, { id, secret }: Subscription): void {
  saveToEnv(environment.cwd, [`AWX_WEBHOOK_ID=${id}`, `AWX_WEBHOOK_SECRET=${secret}`]);
}

export async function registerWebhook(options: { url?: string; delete?: boolean }): Promise<void> {
  const config = readAccountSettings();
  const { api } = connectAccount(config);
  const { id: knownId, secret: knownSecret } = config.payouts.webhook;
  if (options.delete) {
    if (!knownId)
      throw new TripwireError("invalid_request", "There is no subscription to delete: AWX_WEBHOOK_ID is not set.");
    await unsubscribe(api, knownId);
    saveToEnv(config.environment.cwd, []);
    return print("The subscription is deleted, and its settings are gone from .env.");
  }
  const { id, url, secret } = await subscribe(api, endpointOf(options.url ?? "", ["https:"]).href, knownId);
  print(`Airwallex delivers to ${url}. It can take a few minutes to begin.`);
  if (id === knownId && secret === knownSecret) return;
  saveSubscription(config, { id, url, secret });
  print("AWX_WEBHOOK_ID and AWX_WEBHOOK_SECRET are in .env. Restart Tripwire to open the listener.");
}

function requestFor({ timestamp, signature, body }: Delivery): ServiceRequest {
  const headers = { "content-type": "application/json", "x-timestamp": timestamp, "x-signature": signature };
  return { headers, body: Buffer.from(body) };
}

async function ask(url: URL, delivery?: Delivery): Promise<string> {
  const reply = await callService(url, delivery && requestFor(delivery));
  if ("fault" in reply) return `the address ${reply.reason}`;
  const [, outcome] = /"outcome":"(\w+)"/.exec(reply.text) ?? [];
  return outcome ? `${reply.status} ${outcome}` : String(reply.status);
}

/** Sends a harmless event the way Airwallex would, and checks what else can be reached through the same host. */
export async function pingWebhook(options: ReportOptions & { url: string }): Promise<void> {
  const { secret } = readAccountSettings().payouts.webhook;
  if (!secret)
    throw new TripwireError("invalid_request", "AWX_WEBHOOK_SECRET is not set. Run: tripwire payouts webhook register");
  const url = endpointOf(options.url, ["https:", "http:"]);
  const event = (): string => JSON.stringify({ id: `evt_ping_${randomUUID()}`, name: "tripwire.ping", data: {} });
  const now = systemClock.now();
  const genuine = signDelivery(secret, now, event());
  const reach = "Check the tunnel and TRIPWIRE_WEBHOOK_SOURCE_IPS, and restart Tripwire if the secret is new.";
  const isolate = "Point the tunnel at TRIPWIRE_WEBHOOK_PORT, not at the dashboard's port.";
  const probes: [name: string, expected: string, fix: string, url: URL, delivery?: Delivery][] = [
    ["A signed event is taken", "200 ignored", reach, url, genuine],
    ["Its redelivery changes nothing", "200 duplicate", reach, url, genuine],
    ["A wrong signature is refused", "401", reach, url, signDelivery(randomUUID(), now, event())],
    ["A ten-minute-old event is refused", "401", reach, url, signDelivery(secret, now - 10 * MINUTE, event())],
    ["Only POST is served", "405", isolate, url],
    ["The owner's API is out of reach", "404", isolate, new URL("/api/health", url)],
  ];
  const checks: HealthCheck[] = [];
  for (const [name, expected, fix, ...request] of probes) {
    const got = await ask(...request);
    checks.push({ name, ...(got === expected ? ok(got) : fail(`${got}, not ${expected}`, fix)) });
  }
  reportChecks(options, checks);
}
