import type { ReactNode } from "react";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { TIER_LABELS } from "./tier-labels";

const TIERS = [0, 1, 2, 3] as const;

const ENDS: Record<Receipt["status"], string> = {
  approved: "fill-good",
  paying: "fill-good",
  payment_unknown: "fill-good",
  blocked: "fill-bad",
  pending_human: "fill-accent",
  pending_network: "fill-muted",
};

/** The ladder in miniature: a wire that runs as far as the payment climbed. */
export function Rungs({ receipt }: { receipt: Receipt }): ReactNode {
  const reached = receipt.decidedTier ?? (receipt.status === "pending_human" ? 3 : (receipt.steps.at(-1)?.tier ?? 0));
  const x = (tier: number): number => 4 + tier * 12;
  return (
    <span className="inline-flex items-center gap-2 whitespace-nowrap text-muted">
      <svg viewBox="0 0 44 8" className="h-2 w-11 shrink-0" aria-hidden>
        <line x1={x(0)} x2={x(3)} y1="4" y2="4" className="stroke-line-strong" />
        <line x1={x(0)} x2={x(reached)} y1="4" y2="4" className="stroke-muted" />
        {TIERS.map((tier) => (
          <circle
            key={tier}
            cx={x(tier)}
            cy="4"
            r={tier === reached ? 4 : 2}
            className={tier === reached ? ENDS[receipt.status] : tier < reached ? "fill-muted" : "fill-line-strong"}
          />
        ))}
      </svg>
      {TIER_LABELS[reached]}
    </span>
  );
}
