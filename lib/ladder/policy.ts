import { z } from "zod";
import { usdSchema } from "@/lib/core/money/schema";
import { optional, parseInput, strictObject } from "@/lib/core/validation";
import { type BareHosts, parsePayee, payeeOf } from "@/lib/screening/payee";
import { sameAgent } from "./agent-id";
import { agentIdSchema } from "./intent";
import { payoutPolicySchema } from "./payout-policy";

export const RESET_PERIODS = ["never", "daily", "weekly", "monthly"] as const;
export const BUDGET_PERIODS = ["hour", "day", "week", "month"] as const;
export const UNEXPLAINED_RESPONSES = ["alert", "halt"] as const;

/** The owner's policy as files and routes hold it: in dollars, with defaults filled in and payees canonical. */
export type Policy = z.output<ReturnType<typeof fieldsSchema>>;
export type KnownPayee = Exclude<Policy["knownPayees"][number], string>;
export type AgentRules = Policy["agents"][string];
export type Budget = Policy["budgets"][number];
export type ApprovalRule = NonNullable<Policy["approvals"]>[number];

export function knownPayeeOf(entry: string | KnownPayee): KnownPayee {
  return typeof entry === "string" ? { payee: entry } : entry;
}

/** Picks a branch by the value's type, since a union's complaint would hide the typo inside an object. */
function textOr<Plain, Other>(
  plain: z.ZodType<Plain>,
  other: z.ZodType<Other>,
  isPlain = (value: unknown): boolean => typeof value === "string",
): z.ZodType<Plain | Other> {
  return z.unknown().transform((value, context) => {
    const parsed = (isPlain(value) ? plain : other).safeParse(value);
    if (parsed.success) return parsed.data;
    for (const { path, message } of parsed.error.issues) context.addIssue({ code: "custom", path, message });
    return z.NEVER;
  });
}

function payeeSchema(bareHosts: BareHosts, words: string[] = []): z.ZodType<string> {
  return z.string().transform((text, context) => {
    const word = text.trim().toLowerCase();
    if (words.includes(word)) return word;
    const parsed = parsePayee(text, bareHosts);
    if ("payee" in parsed) return parsed.payee.id;
    context.addIssue(`${JSON.stringify(text.slice(0, 200))} ${parsed.problem}`);
    return z.NEVER;
  });
}

function choice<const Values extends readonly [string, ...string[]]>(values: Values): z.ZodType<Values[number]> {
  return z.string().trim().toLowerCase().pipe(z.enum(values));
}

function checkConsistency(policy: Policy, context: z.RefinementCtx): void {
  const refuse = (path: (string | number)[], message: string): void =>
    context.addIssue({ code: "custom", path, message });
  if (policy.perPaymentCapUsd > policy.allowanceUsd) {
    refuse(["perPaymentCapUsd"], `is above the allowance of $${policy.allowanceUsd}; lower it or raise allowanceUsd`);
  }
  if (policy.tier1MinUsd > policy.tier2MinUsd) {
    refuse(["tier1MinUsd"], `is above tier2MinUsd ($${policy.tier2MinUsd}); the task check must start first`);
  }
  const agentIds = Object.keys(policy.agents);
  for (const [place, agentId] of agentIds.entries()) {
    if (agentId === "*") refuse(["agents", agentId], 'would bind no agent: "*" works only in budgets. Name each agent');
    const twin = agentIds.slice(0, place).find((other) => sameAgent(other, agentId));
    if (twin) refuse(["agents", agentId], `is the same agent as ${twin}; keep one of the two`);
  }
  policy.approvals?.forEach(({ fromUsd }, index, all) => {
    if (all.findIndex((other) => other.fromUsd === fromUsd) < index)
      refuse(["approvals", index, "fromUsd"], `is $${fromUsd} in two rules; keep one of the two`);
  });
  const denied = new Set(policy.denyList);
  policy.knownPayees.map(knownPayeeOf).forEach(({ payee }, index) => {
    if (payeeOf(payee).coveredBy.some((name) => denied.has(name))) {
      refuse(["knownPayees", index], `${payee} is on the deny list; remove it from one of the two`);
    }
  });
}

function fieldsSchema(bareHosts: BareHosts) {
  const payee = payeeSchema(bareHosts);
  const payees = z.array(payee).transform((list) => [...new Set(list)]);
  const wallet = payee.refine((id) => payeeOf(id).kind === "wallet", "must be a wallet address");
  const knownPayee = strictObject({
    payee,
    name: z.string().trim().min(1).max(200).optional(),
    /** Repeats the same small charge by design, so a repeat is no duplicate. */
    metered: z.boolean().optional(),
    /** The wallets it may be paid at, or "rotating" when it issues a new one each time. */
    payTo: textOr(z.literal("rotating", 'must be "rotating" or a list of wallets'), z.array(wallet).min(1)).optional(),
  });
  const agentRules = strictObject({
    /** The task of its gateway calls that state none. */
    task: z.string().trim().min(1).max(500).optional(),
    perPaymentCapUsd: usdSchema.nullable().optional(),
    denyList: payees.default([]),
    allowedPurchases: z.array(z.string().trim().min(1).max(100)).default([]),
    requireMandate: z.boolean().default(false),
  });
  /** `agent` and `payee` narrow it: "*" means each one separately, and payee "unlisted" all unknown payees together. */
  const budget = strictObject({
    agent: agentIdSchema.optional(),
    payee: payeeSchema(bareHosts, ["*", "unlisted"]).optional(),
    per: choice(BUDGET_PERIODS),
    maxUsd: usdSchema.optional(),
    maxCount: z.int().min(0).optional(),
    /** What happens to a payment past it. "block" unless given. */
    whenOver: choice(["block", "ask"]).optional(),
  }).refine(({ maxUsd, maxCount }) => maxUsd !== undefined || maxCount !== undefined, "needs maxUsd or maxCount");
  const autoPause = strictObject({
    blocksPerHour: z.int().min(1).default(50),
    spendFactor: z.number().min(1).default(10),
    minSpendUsd: usdSchema.default(100),
  });

  return strictObject({
    allowanceUsd: usdSchema,
    perPaymentCapUsd: usdSchema,
    resetPeriod: choice(RESET_PERIODS).default("never"),
    tier1MinUsd: usdSchema.default(1),
    tier2MinUsd: usdSchema.default(20),
    ownerMinUsd: usdSchema.nullable().default(null),
    /** From each amount, that many different people must approve. */
    approvals: optional(z.array(strictObject({ fromUsd: usdSchema, count: z.int().min(1).max(20) })).max(20)),
    newPayeeCapUsd: usdSchema.nullable().default(null),
    /** Payments under `underUsd` need no check. Those to payees that are not known get `perDayUsd` a day together. */
    smallChange: optional(strictObject({ underUsd: usdSchema, perDayUsd: usdSchema.default(5) })),
    /** Every agent needs a mandate, those that the policy does not name too. */
    requireMandate: z.boolean().optional(),
    /** Kinds of thing that no agent may buy. */
    deniedPurchases: z.array(z.string().trim().min(1).max(100)).max(200).optional(),
    /** The owner is told when one of the wallet's accounts holds less. */
    lowBalanceUsd: optional(usdSchema),
    /** What happens when money leaves the wallet without a receipt. "alert" unless given. */
    onUnexplainedTransfer: choice(UNEXPLAINED_RESPONSES).optional(),
    duplicateWindowMinutes: z.number().min(0).max(527_040).default(60),
    flagFloorUsd: usdSchema.default(0.25),
    checkBudgetUsdPerDay: usdSchema.default(10),
    maxWaitingPerAgent: z.int().min(0).max(100_000).default(20),
    approvalTtlMinutes: z.number().positive().max(43_200).default(15),
    autoPause: textOr(z.literal(false), autoPause, (value) => value === false).default(() => autoPause.parse({})),
    knownPayees: z.array(textOr(payee, knownPayee)).default([]),
    denyList: payees.default([]),
    agents: z.record(agentIdSchema, agentRules).default({}),
    budgets: z.array(budget).max(200).default([]),
    payouts: payoutPolicySchema.prefault({}),
  });
}

export function policySchema(bareHosts: BareHosts = []): z.ZodType<Policy> {
  return fieldsSchema(bareHosts).superRefine(checkConsistency, { when: ({ issues }) => issues.length === 0 });
}

export function parsePolicy(input: unknown, bareHosts: BareHosts = []): Policy {
  return parseInput(policySchema(bareHosts), input, "The policy");
}
