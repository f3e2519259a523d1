import { Badge } from "@/components/ui";
import type { Severity } from "@/lib/lessons/lesson";
import { Ban, Hand, Lightbulb } from "lucide-react";
import type { ReactNode } from "react";

export const SEVERITY_LOOKS = {
  block: { label: "Block", effect: "The payment is blocked", tone: "bad", icon: Ban },
  ask: { label: "Ask", effect: "The payment waits for you", tone: "accent", icon: Hand },
  remind: { label: "Remind", effect: "The agent is told the lesson", tone: "neutral", icon: Lightbulb },
} as const;

export function SeverityBadge({ severity }: { severity: Severity }): ReactNode {
  const look = SEVERITY_LOOKS[severity];
  return <Badge {...look} title={look.effect} />;
}
