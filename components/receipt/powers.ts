import { formatUsd, usd } from "@/lib/core/money/usd";
import { actsAs, type Person } from "@/lib/identity/principal";
import type { Receipt } from "@/lib/payments/receipts/schema";
import type { Payment } from "@/lib/payments/state/payment";

/** Why this person is offered no Approve button. The server decides for itself. */
export function whyNoApproval(caller: Person, { approval, approvals = [] }: Receipt): string | undefined {
  if (approval?.via === "wallet")
    return caller.role === "owner" ? undefined : "The wallet's holder approves this one, in Kite.";
  if (!actsAs(caller, "approver")) return "An approver or an owner can approve it.";
  if (caller.limitMicros !== undefined && usd(approval?.amountUsd ?? 0) > caller.limitMicros)
    return `It is above your limit of ${formatUsd(caller.limitMicros)}.`;
  return approvals.some(({ personId }) => personId === caller.id) ? "You have approved it." : undefined;
}

/** Such as "1 of 2 approvals: Finance lead". */
export function quorumProgress({ approval, approvals = [] }: Receipt): string | undefined {
  if (!approval?.needed) return undefined;
  const names = approvals.map(({ name }) => name).join(", ");
  return `${approvals.length} of ${approval.needed} approvals${names && `: ${names}`}`;
}

export interface Offers {
  /** A payout settles it, and nothing else can. */
  incidentId?: string;
  askAgain: boolean;
  /** `from` is when its call and its authorization can no longer land. */
  notPaid?: { from?: number };
}

/** What can succeed on an unconfirmed payment. */
export function offersOn({ state, details: { sending, result } }: Payment): Offers {
  const isBeingSent = state === "resending";
  return {
    incidentId: result?.incidentId,
    askAgain: sending !== undefined && !isBeingSent,
    notPaid: isBeingSent ? undefined : { from: result?.mayLandUntil },
  };
}
