import type { ReactNode } from "react";
import { Badge, MockLabel } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { TransferMethod } from "@/lib/payouts/bank";
import type { Severity } from "@/lib/payouts/decide/recommendation";
import type { Incident } from "@/lib/payouts/incidents/facts";

export const SEVERITY_TONES: Record<Severity, Tone> = { info: "neutral", warning: "warn", critical: "bad" };

export const METHOD_LABELS: Record<TransferMethod, string> = { LOCAL: "local transfer", SWIFT: "SWIFT" };

const STATES: Record<Incident["state"], [string, Tone]> = {
  open: ["Open", "neutral"],
  escalated: ["Escalated", "warn"],
  closed: ["Certified", "good"],
  withdrawn: ["Withdrawn", "neutral"],
  written_off: ["Written off", "warn"],
};

export function StateBadge({ state }: Pick<Incident, "state">): ReactNode {
  const [label, tone] = STATES[state];
  return <Badge tone={tone}>{label}</Badge>;
}

/** Marks what came from the simulated bank. */
export function BankLabel({ mode }: { mode: string }): ReactNode {
  return mode === "mock" && <MockLabel />;
}

export function incidentPath({ id }: { id: string }, action: string): string {
  return `/api/payouts/incidents/${id}/${action}`;
}
