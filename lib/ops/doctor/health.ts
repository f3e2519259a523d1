import { connectMerchants } from "@/lib/adapters/merchants/client";
import { checkAirwallexHealth } from "@/lib/adapters/airwallex/health";
import { checkPrivatePanelHealth } from "@/lib/adapters/models/checks/private-panel";
import { checkTaskCheckerHealth } from "@/lib/adapters/models/checks/task-check";
import { checkModelHealth } from "@/lib/adapters/models/conversation";
import { checkWebhookHealth } from "@/lib/adapters/notify/webhook";
import { checkReppoHealth } from "@/lib/adapters/reppo/health";
import type { Config } from "@/lib/config/config";
import { connectRail, RAIL_NAMES, RAIL_SETTING_NAMES } from "@/lib/config/rails";
import { messageOf } from "@/lib/core/errors";
import { usd } from "@/lib/core/money/usd";
import type { Policy } from "@/lib/ladder/policy";
import { findRootSecret } from "@/lib/runtime/secret";
import { secretHider } from "@/lib/screening/redact";
import { systemClock } from "@/lib/system/clock";
import type { HealthCheck } from "@/lib/system/health";
import { createLog } from "@/lib/system/log";
import { checkState } from "./state-health";

interface Service {
  name: string;
  /** Finds its settings in a problem. A bad value falls back to the default, and a key must not be sent there. */
  settings: RegExp;
  check(config: Config, policy?: Policy): Promise<HealthCheck[]> | HealthCheck[];
}

function notSetUp({ live }: Config, name: string, effect: string, fix: string): HealthCheck[] {
  return [live ? { name, state: "warn", detail: `not set up: ${effect}`, fix } : { name, state: "ok", detail: "mock" }];
}

async function checkRail(config: Config, policy?: Policy): Promise<HealthCheck[]> {
  const { dataDir } = config;
  const merchants = connectMerchants(config);
  const host = { dataDir, secret: findRootSecret(config), merchants, clock: systemClock, log: createLog("silent") };
  const connected = await connectRail(config, host);
  if (connected) return connected.health(policy && usd(policy.allowanceUsd)).finally(() => connected.close?.());
  return notSetUp(config, "Rail", "only invoices can be paid", `Set TRIPWIRE_RAIL to ${RAIL_NAMES.join(" or ")}`);
}

const RAIL_SETTINGS = new RegExp(`\\b(TRIPWIRE_RAIL|${RAIL_SETTING_NAMES.join("|")})\\b`);

const SERVICES: Service[] = [
  { name: "Rail", settings: RAIL_SETTINGS, check: checkRail },
  { name: "Airwallex", settings: /\bAWX_/, check: (config) => checkAirwallexHealth(config.payouts) },
  {
    name: "Task check",
    settings: /\bSERV_/,
    check: (config) =>
      config.serv
        ? checkTaskCheckerHealth(config.serv)
        : notSetUp(config, "Task check", "tier 1 comes to you", "Set SERV_API_KEY"),
  },
  {
    name: "Panel",
    settings: /\b(REPPO_|TRIPWIRE_PANEL)/,
    check(config) {
      if (config.privatePanel) return checkPrivatePanelHealth(config.privatePanel);
      if (config.reppo) return checkReppoHealth(config.reppo);
      return notSetUp(config, "Panel", "tier 2 comes to you", "Set REPPO_API_KEY or TRIPWIRE_PANEL");
    },
  },
  {
    name: "Payout agent",
    settings: /\b(TRIPWIRE_MODEL|ANTHROPIC_)/,
    check: ({ payoutAgent: { model } }) => (model ? checkModelHealth(model) : []),
  },
  {
    name: "Alerts",
    settings: /\b(NOTIFY_|PUBLIC_URL)/,
    check(config) {
      const { chat } = config.alerts;
      return chat ? checkWebhookHealth({ url: chat.url, publicUrl: config.publicUrl }) : [];
    },
  },
];

function checkSettings({ live }: Config, problems: string[]): HealthCheck[] {
  const name = "Settings";
  if (problems.length === 0) {
    return [{ name, state: "ok", detail: live ? "live: real money can move" : "demo: no money moves" }];
  }
  return problems.map((problem) => {
    const [, detail = problem, fix = "Correct it in .env or the environment"] =
      /^(.+?\.) (\p{Lu}.+)$/u.exec(problem) ?? [];
    return { name, state: "fail", detail, fix };
  });
}

async function checkService({ name, check }: Service, config: Config, policy?: Policy): Promise<HealthCheck[]> {
  try {
    return await check(config, policy);
  } catch (error) {
    return [{ name, state: "fail", detail: "it could not be checked", fix: messageOf(error) }];
  }
}

/** Read-only: pays nothing, buys no check and posts no alert. `problems` are those that `inspectConfig` found. */
export async function checkHealth(config: Config, problems: string[] = []): Promise<HealthCheck[]> {
  const { checks: state, policy } = await checkState(config);
  const wellSet = SERVICES.filter(({ settings }) => !problems.some((problem) => settings.test(problem)));
  const services = await Promise.all(wellSet.map((service) => checkService(service, config, policy)));
  const hide = secretHider(config.secrets);
  return [...checkSettings(config, problems), ...state, ...services.flat()].map((check) => ({
    ...check,
    detail: hide(check.detail),
    fix: check.fix && hide(check.fix),
  }));
}
