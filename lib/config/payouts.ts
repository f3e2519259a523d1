import { isIP } from "node:net";
import { DAY, MINUTE, SECOND } from "@/lib/core/time";
import type { Variables } from "./environment";
import { flag, list, readSettings, text, webAddress, wholeNumber } from "./setting";

const SANDBOX_URL = "https://api.sandbox.airwallex.com";
const SANDBOX_HOSTS = ["api.sandbox.airwallex.com", "api-demo.airwallex.com"];
const LOOPBACK_HOSTS = ["127.0.0.1", "localhost", "[::1]"];
const SANDBOX_SENDERS = [
  "35.240.211.132",
  "35.187.239.216",
  "34.87.139.23",
  "136.110.35.143",
  "34.142.189.194",
  "35.197.128.86",
];
const DEMO_HOLD_MS = 6 * SECOND;

const PAYOUT_SETTINGS = {
  AWX_CLIENT_ID: text,
  AWX_API_KEY: text,
  AWX_LOGIN_AS: text,
  AWX_BASE_URL: webAddress
    .refine(
      (url) => url.startsWith("https:") || LOOPBACK_HOSTS.includes(new URL(url).hostname),
      "must start with https://",
    )
    .default(SANDBOX_URL),
  AWX_SANDBOX: flag.default(false),
  AWX_WEBHOOK_SECRET: text,
  AWX_WEBHOOK_ID: text,
  TRIPWIRE_WEBHOOK_PORT: wholeNumber(0, 65_535).default(4011),
  TRIPWIRE_WEBHOOK_SOURCE_IPS: list
    .transform((entries) => entries.flatMap((entry) => (entry === "airwallex-sandbox" ? SANDBOX_SENDERS : entry)))
    .refine((entries) => entries.every((entry) => isIP(entry) !== 0), "must be IP addresses, or airwallex-sandbox")
    .default([]),
  TRIPWIRE_PAID_HOLD_MS: wholeNumber(0, 90 * DAY).optional(),
  TRIPWIRE_SWEEP_MS: wholeNumber(0, DAY).default(MINUTE),
  TRIPWIRE_BENEFICIARY_ID: text,
};

export interface PayoutsConfig {
  /** Set, Tripwire is in live mode. */
  airwallex?: { clientId: string; apiKey: string; loginAs?: string; baseUrl: string; sandbox: boolean };
  /** A `port` of 0 means no listener of its own, and no `sourceIps` means any sender. */
  webhook: { secret?: string; id?: string; port: number; sourceIps: string[] };
  paidHoldMs: number;
  /** 0 turns the sweep off. */
  sweepMs: number;
  /** Used by `payouts setup` and `smoke` in place of the sample US account. */
  beneficiaryId?: string;
}

export function readPayoutsConfig(variables: Variables, problems: string[]): PayoutsConfig {
  const settings = readSettings(PAYOUT_SETTINGS, variables, problems);
  const { AWX_CLIENT_ID: clientId, AWX_API_KEY: apiKey, AWX_LOGIN_AS: loginAs, AWX_BASE_URL: baseUrl } = settings;
  if (Boolean(clientId) !== Boolean(apiKey)) problems.push("AWX_CLIENT_ID and AWX_API_KEY must be set together.");

  // Any other host may be a proxy to production, so it is a sandbox only when the owner says so.
  const { hostname } = new URL(baseUrl);
  const isProduction = hostname === "api.airwallex.com";
  if (settings.AWX_SANDBOX && isProduction) problems.push("AWX_SANDBOX cannot be 1 when AWX_BASE_URL is production.");
  const sandbox = SANDBOX_HOSTS.includes(hostname) || (settings.AWX_SANDBOX && !isProduction);
  const airwallex = clientId && apiKey ? { clientId, apiKey, loginAs, baseUrl, sandbox } : undefined;
  return {
    airwallex,
    webhook: {
      secret: settings.AWX_WEBHOOK_SECRET,
      id: settings.AWX_WEBHOOK_ID,
      port: settings.TRIPWIRE_WEBHOOK_PORT,
      sourceIps: settings.TRIPWIRE_WEBHOOK_SOURCE_IPS,
    },
    paidHoldMs: settings.TRIPWIRE_PAID_HOLD_MS ?? (airwallex ? DAY : DEMO_HOLD_MS),
    sweepMs: settings.TRIPWIRE_SWEEP_MS,
    beneficiaryId: settings.TRIPWIRE_BENEFICIARY_ID,
  };
}
