import type { Summary } from "@/lib/payouts/decide/assessment";
import { WITH_A_PERSON } from "@/lib/payouts/decide/blockers";
import type { Incident } from "@/lib/payouts/incidents/facts";

/** For a list: the code's own reason or, where that only says who has the incident, why it was handed over. */
export function reasonFor({ reasons }: Summary, escalation: Incident["escalation"]): string | undefined {
  return (
    reasons.find((reason) => reason !== WITH_A_PERSON) ?? (escalation ? `Escalated: ${escalation.reason}` : reasons[0])
  );
}
