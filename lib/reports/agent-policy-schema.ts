import { z } from "zod";
import { BUDGET_PERIODS } from "@/lib/ladder/policy";

const budgetSchema = z.object({
  agent: z.string().optional(),
  payee: z.string().optional(),
  per: z.enum(BUDGET_PERIODS),
  maxUsd: z.number().optional(),
  maxCount: z.number().optional(),
  spentUsd: z.number().optional().describe("Absent for a budget that each payee has to itself."),
  count: z.number().optional(),
  resetsAt: z.string(),
});

const mandateSchema = z.object({
  id: z.string(),
  task: z.string(),
  maxUsd: z.number(),
  spentUsd: z.number(),
  remainingUsd: z.number(),
  expiresAt: z.string(),
  payees: z.array(z.string()).optional(),
});

export const agentPolicySchema = z.object({
  agentId: z.string(),
  allowanceUsd: z.number(),
  spentUsd: z.number().describe("Paid, reserved and unknown, by all agents."),
  remainingUsd: z.number(),
  perPaymentCapUsd: z.number().describe("The lower of the shared cap and this agent's own."),
  availableUsd: z
    .number()
    .describe("The most that the next purchase may be: the least of the cap, the allowance and budgets on all payees."),
  newPayeeCapUsd: z.number().nullable(),
  tier1MinUsd: z.number(),
  tier2MinUsd: z.number(),
  ownerMinUsd: z.number().nullable(),
  knownPayees: z.array(z.string()),
  denyList: z.array(z.string()),
  rules: z.object({
    perPaymentCapUsd: z.number().nullable().optional(),
    denyList: z.array(z.string()),
    allowedPurchases: z.array(z.string()),
    requireMandate: z.boolean(),
  }),
  budgets: z.array(budgetSchema),
  mandates: z.array(mandateSchema),
});

export type AgentPolicy = z.output<typeof agentPolicySchema>;
