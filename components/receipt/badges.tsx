import { Badge, type Tone } from "@/components/ui";
import { type Code, type Effect, effectOf, labelOf } from "@/lib/ladder/codes";
import type { Receipt, Status } from "@/lib/payments/receipts/schema";
import { Ban, Check, CircleHelp, Ellipsis, Hand, type LucideIcon, MoveRight, Pause, Undo2 } from "lucide-react";
import type { ReactNode } from "react";
import { TIER_LABELS } from "./tier-labels";

export const STATUS_LOOKS: Record<
  Status | "returned" | "parked" | "not_sent" | "no_charge",
  { label: string; tone: Tone; icon: LucideIcon; meaning: string }
> = {
  approved: { label: "Paid", tone: "good", icon: Check, meaning: "The money was paid." },
  blocked: { label: "Blocked", tone: "bad", icon: Ban, meaning: "No money was paid." },
  pending_network: { label: "Checking", tone: "neutral", icon: Ellipsis, meaning: "The checks are still running." },
  pending_human: { label: "Needs approval", tone: "accent", icon: Hand, meaning: "Waiting for a person's answer." },
  paying: { label: "Paying", tone: "neutral", icon: MoveRight, meaning: "Approved, and being paid now." },
  payment_unknown: {
    label: "Check payment",
    tone: "warn",
    icon: CircleHelp,
    meaning: "It may have been paid, so it counts as spent.",
  },
  parked: {
    label: "Waits for Resume",
    tone: "warn",
    icon: Pause,
    meaning: "The halt holds it. Nothing is paid until Resume.",
  },
  not_sent: { label: "Not sent", tone: "warn", icon: Ban, meaning: "No transfer was made, so it is not paid." },
  no_charge: { label: "No charge", tone: "neutral", icon: Check, meaning: "The merchant charged nothing for it." },
  returned: { label: "Returned", tone: "warn", icon: Undo2, meaning: "The bank sent it back, so it is not paid." },
};

export function StatusBadge({ status }: { status: keyof typeof STATUS_LOOKS }): ReactNode {
  const look = STATUS_LOOKS[status];
  return <Badge {...look} title={look.meaning} />;
}

const TONES: Record<Effect, Tone> = { block: "bad", serious: "warn", owner: "warn", flag: "neutral" };

export function Flags({ codes }: { codes: Code[] }): ReactNode {
  if (codes.length === 0) return null;
  return (
    <ul aria-label="Findings" className="flex flex-wrap gap-1.5">
      {codes.map((code) => (
        <li key={code} className="flex max-w-full">
          <Badge label={labelOf(code)} tone={TONES[effectOf(code)]} title={code} />
        </li>
      ))}
    </ul>
  );
}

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
