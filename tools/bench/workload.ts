import { createHash } from "node:crypto";

export const AGENTS = ["research-agent", "meetings-agent", "ops-agent"];
export const OWNER_TOKEN = "bench-owner".padEnd(32, "0");
export const keyOf = (agentId: string) => `bench-${agentId}`.padEnd(32, "0");

export const PAYEES = Array.from(
  { length: 10_000 },
  (_, n) => `api-${createHash("sha1").update(`${n}`).digest("hex").slice(0, 10)}.example`,
);

/** Every rule runs, with limits too high to bind, so that each payment is decided at tier 0. */
export const POLICY = {
  allowanceUsd: 1e9,
  perPaymentCapUsd: 75,
  resetPeriod: "monthly",
  tier2MinUsd: 1e9,
  knownPayees: PAYEES,
  budgets: [{ agent: "*", per: "day", maxUsd: 1e9 }],
};

export const ENV = {
  TRIPWIRE_OWNER_TOKEN: OWNER_TOKEN,
  TRIPWIRE_AGENT_KEYS: AGENTS.map((agentId) => `${agentId}:${keyOf(agentId)}`).join(),
  TRIPWIRE_RATE_LIMIT_PER_MIN: "100000000",
};

/** The nth intent of a run. Amounts run from a tenth of a cent to 50 cents and do not repeat for half a million. */
export function nthIntent(run: string, n: number, payees = PAYEES) {
  const payee = payees[(n * 7919) % payees.length]!;
  return {
    agentId: AGENTS[n % AGENTS.length]!,
    requestKey: `${run}-${n}`,
    agentTask: "Collect this week's prices for the market report",
    payee,
    payeeName: "Price feed",
    amountUsd: (1000 + ((n * 104_729) % 498_997)) / 1e6,
    category: "data API",
    purpose: `Price lookup number ${n}`,
    url: `https://${payee}/v1/prices/${n}`,
  };
}
