import { isPublicEndpoint } from "@/lib/adapters/x402/chains/endpoints";
import { TripwireError } from "@/lib/core/errors";
import { type AlertsConfig, readAlertsConfig } from "./alerts";
import { type ChecksConfig, readChecksConfig } from "./checks";
import { type Environment, readEnvironment, type Variables } from "./environment";
import { type PayoutAgentConfig, readPayoutAgentConfig } from "./payout-agent";
import { type PayoutsConfig, readPayoutsConfig } from "./payouts";
import { RAIL_SETTING_NAMES, type RailsConfig, readRailsConfig } from "./rails";
import { missingSafetySettings } from "./safety-rules";
import { readServerConfig, type ServerConfig } from "./server";

export interface Config extends ServerConfig, ChecksConfig, RailsConfig {
  /** Real money can move, and no mock runs. */
  live: boolean;
  alerts: AlertsConfig;
  payouts: PayoutsConfig;
  payoutAgent: PayoutAgentConfig;
  /** Every value that must never be shown. */
  secrets: string[];
  environment: Environment;
}

const OUR_PREFIX = /^(TRIPWIRE|SERV|REPPO|AWX|ANTHROPIC|DATABASE|CRON|NOTIFY)_/;
const SECRET_ENDING = /_(KEYS?|TOKEN|SECRET|(PASS)?PHRASE|WEBHOOK_URL|SMTP_URL|RPC_URLS?)$/;
const SHORTEST_HIDDEN_SECRET = 8;

export function isSecretSetting(name: string): boolean {
  return (OUR_PREFIX.test(name) || RAIL_SETTING_NAMES.includes(name)) && SECRET_ENDING.test(name);
}

function secretsIn(variables: Variables, { agentKeys }: ServerConfig): string[] {
  const values = Object.entries(variables).flatMap(([name, value = ""]) => {
    if (!isSecretSetting(name) || name === "TRIPWIRE_AGENT_KEYS") return [];
    if (name.endsWith("_RPC_URLS")) return value.split(",").map((pair) => pair.slice(pair.indexOf("=") + 1));
    return name.endsWith("_KEYS") ? value.split(",") : [value.replace(/^0x/, "")];
  });
  return [...values, ...agentKeys.map(({ key }) => key)]
    .map((value) => value.trim())
    .filter((value) => value.length >= SHORTEST_HIDDEN_SECRET && !isPublicEndpoint(value));
}

/** Never throws: `doctor` reports the problems, and `halt` must work in spite of them. */
export function inspectConfig(environment = readEnvironment()): { config: Config; problems: string[] } {
  const { variables } = environment;
  const problems = [...environment.problems];
  const rails = readRailsConfig(environment, problems);
  const payouts = readPayoutsConfig(variables, problems);
  const live = rails.rail !== "simulated" || payouts.airwallex !== undefined;
  const server = readServerConfig(environment, live, problems);
  // A stranger at a public demo must not be able to spend a key or post to a channel.
  const checks = server.publicDemo ? {} : readChecksConfig(variables, problems);
  const alerts = readAlertsConfig(server.publicDemo ? {} : variables, problems);
  const payoutAgent = readPayoutAgentConfig(variables, { live, publicDemo: Boolean(server.publicDemo) }, problems);
  const named = (problem: string): string => problem.split(" ")[0] ?? "";
  const alreadyNamed = new Set(problems.map(named));
  problems.push(...missingSafetySettings(server, live).filter((problem) => !alreadyNamed.has(named(problem))));
  const secrets = secretsIn(variables, server);
  return {
    config: { ...server, ...checks, ...rails, live, alerts, payouts, payoutAgent, secrets, environment },
    problems,
  };
}

export function loadConfig(environment = readEnvironment()): Config {
  const { config, problems } = inspectConfig(environment);
  if (problems.length === 0) return config;
  const lines = problems.map((problem) => `  - ${problem}`).join("\n");
  throw new TripwireError("invalid_request", `Tripwire cannot start with these settings:\n${lines}`);
}
