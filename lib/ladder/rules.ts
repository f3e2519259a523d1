import { type Micros, usd } from "@/lib/core/money/usd";
import { MINUTE } from "@/lib/core/time";
import { foldAgentId } from "./agent-id";
import { KnownPayees } from "./known-payees";
import { knownPayeeOf, type Policy } from "./policy";

export interface AgentLimits {
  task?: string;
  capMicros?: Micros;
  denied: ReadonlySet<string>;
  allowedPurchases: string[];
  requireMandate: boolean;
}

/** A policy made ready for judging: in micro-dollars, with its lists indexed. */
export interface Rules {
  version: number;
  policy: Policy;
  allowanceMicros: Micros;
  capMicros: Micros;
  invoiceAllowanceMicros: Micros;
  invoiceCapMicros: Micros;
  tier1Micros: Micros;
  tier2Micros: Micros;
  ownerMicros?: Micros;
  newPayeeCapMicros?: Micros;
  smallChange?: { underMicros: Micros; perDayMicros: Micros };
  flagFloorMicros: Micros;
  windowMs: number;
  known: KnownPayees;
  denied: ReadonlySet<string>;
  agent(agentId: string): AgentLimits;
}

const NO_AGENT_LIMITS: AgentLimits = { denied: new Set(), allowedPurchases: [], requireMandate: false };

function optionalUsd(dollars: number | null | undefined): Micros | undefined {
  return typeof dollars === "number" ? usd(dollars) : undefined;
}

export function compileRules(policy: Policy, version: number): Rules {
  const { smallChange, requireMandate = false } = policy;
  const unnamed = { ...NO_AGENT_LIMITS, requireMandate };
  const agents = new Map<string, AgentLimits>();
  for (const [agentId, { perPaymentCapUsd, denyList, ...rest }] of Object.entries(policy.agents)) {
    agents.set(foldAgentId(agentId), {
      ...rest,
      requireMandate: requireMandate || rest.requireMandate,
      capMicros: optionalUsd(perPaymentCapUsd),
      denied: new Set(denyList),
    });
  }
  return {
    version,
    policy,
    allowanceMicros: usd(policy.allowanceUsd),
    capMicros: usd(policy.perPaymentCapUsd),
    invoiceAllowanceMicros: usd(policy.payouts.allowanceUsd),
    invoiceCapMicros: usd(policy.payouts.perInvoiceCapUsd),
    tier1Micros: usd(policy.tier1MinUsd),
    tier2Micros: usd(policy.tier2MinUsd),
    ownerMicros: optionalUsd(policy.ownerMinUsd),
    newPayeeCapMicros: optionalUsd(policy.newPayeeCapUsd),
    smallChange: smallChange && { underMicros: usd(smallChange.underUsd), perDayMicros: usd(smallChange.perDayUsd) },
    flagFloorMicros: usd(policy.flagFloorUsd),
    windowMs: policy.duplicateWindowMinutes * MINUTE,
    known: new KnownPayees(policy.knownPayees.map(knownPayeeOf)),
    denied: new Set(policy.denyList),
    agent: (agentId) => agents.get(foldAgentId(agentId)) ?? unnamed,
  };
}

/** The entry that denies a name. Unlike trust, a denial reaches across a hosting suffix to its tenants. */
export function deniedBy(denied: ReadonlySet<string>, name: string): string | undefined {
  if (denied.has(name)) return name;
  const dot = name.indexOf(".");
  return dot === -1 ? undefined : deniedBy(denied, name.slice(dot + 1));
}
