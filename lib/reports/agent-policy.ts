import { type Micros, toUsd, usd } from "@/lib/core/money/usd";
import { isoTime } from "@/lib/core/time";
import { mandates } from "@/lib/db/schema/policy";
import type { Sql } from "@/lib/db/sql";
import { isAgent } from "@/lib/identity/agent-match";
import { allowanceLimit, budgetCoversAgent, budgetLimit, type Mandate, mandateLimit } from "@/lib/ladder/limits";
import type { Budget } from "@/lib/ladder/policy";
import type { PaymentEngine } from "@/lib/payments/engine";
import { readTotal } from "@/lib/payments/limits/totals";
import { and, gt, isNull } from "drizzle-orm";
import type { AgentPolicy } from "./agent-policy-schema";

const MANDATES_SHOWN = 200;

type BudgetStanding = AgentPolicy["budgets"][number];

async function budgetStanding(db: Sql, budget: Budget, agentId: string, now: number): Promise<BudgetStanding> {
  const { scope } = budgetLimit(budget, agentId, budget.payee, now);
  const used = budget.payee === "*" ? undefined : await readTotal(db, scope);
  return { ...budget, spentUsd: used && toUsd(used.micros), count: used?.count, resetsAt: isoTime(scope.endsAt) };
}

async function mandateStanding(db: Sql, mandate: Mandate): Promise<AgentPolicy["mandates"][number]> {
  const { id, task, maxMicros, expiresAt, payees } = mandate;
  const { micros } = await readTotal(db, mandateLimit(mandate).scope);
  const amounts = {
    maxUsd: toUsd(maxMicros),
    spentUsd: toUsd(micros),
    remainingUsd: toUsd(Math.max(0, maxMicros - micros)),
  };
  return { id, task, ...amounts, expiresAt: isoTime(expiresAt), payees: payees ?? undefined };
}

/** What a budget leaves for a payment to anyone. One that names a payee leaves it all. */
function roomIn({ payee, maxUsd, maxCount = Infinity, spentUsd = 0, count = 0 }: BudgetStanding): Micros {
  if (payee !== undefined && payee !== "*") return Infinity;
  if (count >= maxCount) return 0;
  return maxUsd === undefined ? Infinity : Math.max(0, usd(maxUsd) - usd(spentUsd));
}

/** What one agent may know of the policy: its own limits, and nothing of other agents'. */
export async function agentPolicy(engine: PaymentEngine, agentId: string): Promise<AgentPolicy> {
  const { read } = engine.db;
  const now = engine.clock.now();
  const [rules, approved] = await Promise.all([engine.rules.read(read), engine.approvedPayees.read(read)]);
  const { allowanceUsd, newPayeeCapUsd, tier1MinUsd, tier2MinUsd, ownerMinUsd, denyList, budgets } = rules.policy;
  const { capMicros, denied, allowedPurchases, requireMandate } = rules.agent(agentId);
  const spent = await readTotal(read, allowanceLimit(rules, "purchase", now).scope);
  const inForce = and(isAgent(mandates.agentId, agentId), gt(mandates.expiresAt, now), isNull(mandates.revokedAt));
  const own = await read.select().from(mandates).where(inForce).limit(MANDATES_SHOWN);
  const standings = await Promise.all(
    budgets
      .filter((budget) => budgetCoversAgent(budget, agentId))
      .map((budget) => budgetStanding(read, budget, agentId, now)),
  );
  const remaining = Math.max(0, rules.allowanceMicros - spent.micros);
  const cap = Math.min(rules.capMicros, capMicros ?? Infinity);
  return {
    agentId,
    allowanceUsd,
    spentUsd: toUsd(spent.micros),
    remainingUsd: toUsd(remaining),
    perPaymentCapUsd: toUsd(cap),
    availableUsd: toUsd(Math.min(remaining, cap, ...standings.map(roomIn))),
    newPayeeCapUsd,
    tier1MinUsd,
    tier2MinUsd,
    ownerMinUsd,
    knownPayees: [...new Set([...rules.known.names(), ...approved.names()])],
    denyList,
    rules: {
      perPaymentCapUsd: capMicros === undefined ? undefined : toUsd(capMicros),
      denyList: [...denied],
      allowedPurchases,
      requireMandate,
    },
    budgets: standings,
    mandates: await Promise.all(own.map((mandate) => mandateStanding(read, mandate))),
  };
}
