import { Badge, type BadgeLook } from "@/components/ui";
import type { PayeeProfile, Standing } from "@/lib/reports/payees";
import type { ReactNode } from "react";

const LOOKS: Record<Standing, BadgeLook> = {
  listed: { label: "Trusted", tone: "good", title: "Your policy lists it." },
  approved: { label: "Approved", tone: "good", title: "Known since you approved a payment to it." },
  blocked: { label: "Blocked", tone: "bad", title: "On the deny list." },
  unlisted: { label: "Unlisted", tone: "neutral", title: "Neither listed nor approved." },
};
const REPORTED: BadgeLook = { label: "Reported", tone: "warn", title: "Its payments come to you." };

export function StandingBadge({ profile }: { profile: PayeeProfile }): ReactNode {
  const reported = profile.watched && profile.standing !== "blocked";
  return <Badge {...(reported ? REPORTED : LOOKS[profile.standing])} />;
}
