import { Ban, Hand, Lightbulb } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Severity } from "@/lib/lessons/lesson";

export const SEVERITY_LOOKS = {
  block: { label: "Block", effect: "The payment is blocked", tone: "bad", icon: Ban },
  ask: { label: "Ask", effect: "The payment waits for you", tone: "accent", icon: Hand },
  remind: { label: "Remind", effect: "The agent is told the lesson", tone: "neutral", icon: Lightbulb },
} as const;

export function SeverityBadge({ severity }: { severity: Severity }): ReactNode {
  const { label, effect, tone, icon } = SEVERITY_LOOKS[severity];
  return (
    <Badge tone={tone} icon={icon} title={effect}>
      {label}
    </Badge>
  );
}
