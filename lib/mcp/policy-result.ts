import type { CallToolResult } from "@modelcontextprotocol/server";
import type { AgentPolicy } from "@/lib/reports/agent-policy-schema";
import { formatUsd, usd } from "@/lib/core/money/usd";
import { toolResult } from "./tool";

type Budget = AgentPolicy["budgets"][number];

const dollars = (amountUsd: number): string => formatUsd(usd(amountUsd));

function budgetLine({ payee, per, maxUsd, maxCount, spentUsd = 0, count = 0, resetsAt }: Budget): string {
  const amounts = [
    ...(maxUsd === undefined ? [] : [formatUsd(Math.max(0, usd(maxUsd) - usd(spentUsd)))]),
    ...(maxCount === undefined ? [] : [`${Math.max(0, maxCount - count)} of ${maxCount} payments`]),
  ].join(" and ");
  if (payee === "*") return `A budget allows any one payee ${amounts} each ${per}.`;
  const purpose = payee === undefined ? "" : ` for ${payee === "unlisted" ? "unlisted payees" : payee}`;
  return `A budget${purpose} has ${amounts} left until ${resetsAt}.`;
}

/** Leads with the limits that bind, since a model plans from the first lines and a block is final. */
export function policyResult(policy: AgentPolicy): CallToolResult {
  const { availableUsd, remainingUsd, perPaymentCapUsd, newPayeeCapUsd, ownerMinUsd, budgets, rules } = policy;
  const lines = [
    `Your next payment may be ${dollars(availableUsd)} at most.`,
    `${dollars(remainingUsd)} of the allowance is left, and the cap on one payment is ${dollars(perPaymentCapUsd)}.`,
    ...budgets.map(budgetLine),
    ...(newPayeeCapUsd === null ? [] : [`A payee that is not known may get ${dollars(newPayeeCapUsd)} at most.`]),
    ...(ownerMinUsd === null ? [] : [`A payment of ${dollars(ownerMinUsd)} or more waits for the owner.`]),
    ...(rules.requireMandate ? ["Each payment needs the mandateId of one of your mandates."] : []),
    JSON.stringify(policy),
  ];
  return toolResult(lines.join("\n"), policy);
}
