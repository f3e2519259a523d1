import { Badge, type Tone } from "@/components/ui";
import type { Status } from "@/lib/payments/receipts/schema";
import { Ban, Check, CircleHelp, Ellipsis, Hand, type LucideIcon, MoveRight, Pause, Undo2 } from "lucide-react";
import type { ReactNode } from "react";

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
