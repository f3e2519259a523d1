import { Badge, type Tone } from "@/components/ui";
import type { TransferMethod } from "@/lib/payouts/bank";
import type { Severity } from "@/lib/payouts/decide/recommendation";
import type { Incident } from "@/lib/payouts/incidents/facts";
import type { ReactNode } from "react";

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
  return <Badge label={label} tone={tone} />;
}

export function incidentPath({ id }: { id: string }, action: string): string {
  return `/api/payouts/incidents/${id}/${action}`;
}
