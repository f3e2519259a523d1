import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import type { Tone } from "@/components/ui/tone";
import type { PayeeProfile, Standing } from "@/lib/reports/payees";

const LOOKS: Record<Standing, { label: string; tone: Tone; meaning: string }> = {
  listed: { label: "Trusted", tone: "good", meaning: "Your policy lists it." },
  approved: { label: "Approved", tone: "good", meaning: "Known since you approved a payment to it." },
  blocked: { label: "Blocked", tone: "bad", meaning: "On the deny list." },
  unlisted: { label: "Unlisted", tone: "neutral", meaning: "Neither listed nor approved." },
};

export function StandingBadge({ profile }: { profile: PayeeProfile }): ReactNode {
  if (profile.watched && profile.standing !== "blocked")
    return (
      <Badge tone="warn" title="Its payments come to you.">
        Reported
      </Badge>
    );
  const { label, tone, meaning } = LOOKS[profile.standing];
  return (
    <Badge tone={tone} title={meaning}>
      {label}
    </Badge>
  );
}
