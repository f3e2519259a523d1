import { Badge, type BadgeLook, type Tone } from "@/components/ui";
import type { TransferMethod } from "@/lib/payouts/bank";
import type { Severity } from "@/lib/payouts/decide/recommendation";
import type { Incident } from "@/lib/payouts/incidents/facts";
import type { ReactNode } from "react";

export const SEVERITY_TONES: Record<Severity, Tone> = { info: "neutral", warning: "warn", critical: "bad" };

export const METHOD_LABELS: Record<TransferMethod, string> = { LOCAL: "local transfer", SWIFT: "SWIFT" };

const STATES: Record<Incident["state"], BadgeLook> = {
  open: { label: "Open", tone: "neutral" },
  escalated: { label: "Escalated", tone: "warn" },
  closed: { label: "Certified", tone: "good" },
  withdrawn: { label: "Withdrawn", tone: "neutral" },
  written_off: { label: "Written off", tone: "warn" },
};

export function StateBadge({ state }: Pick<Incident, "state">): ReactNode {
  return <Badge {...STATES[state]} />;
}

export function incidentPath({ id }: { id: string }, action: string): string {
  return `/api/payouts/incidents/${id}/${action}`;
}
