import { reasonFor } from "@/lib/payouts/views/reason";
import { Badge, LinkButton } from "@/components/ui";
import { formatMoney } from "@/lib/core/money/currency";
import type { Summary } from "@/lib/payouts/decide/assessment";
import { ACTION_LABELS } from "@/lib/payouts/decide/recommendation";
import { amountOf, type Incident } from "@/lib/payouts/incidents/facts";
import { Landmark } from "lucide-react";
import type { ReactNode } from "react";
import { QueueRow } from "./queue-row";

/** A payout is answered on its own page, beside its evidence. */
export function PayoutRow({ incident }: { incident: Incident }): ReactNode {
  const summary = incident.summary as Summary | null;
  // Whoever reads this is the person that it was handed to, and needs the reason instead.
  const wanted =
    summary &&
    (summary.recommended === "escalate" ? reasonFor(summary, incident.escalation) : ACTION_LABELS[summary.recommended]);
  const href = `/payouts/${incident.id}`;
  return (
    <QueueRow
      href={href}
      title={
        <>
          {formatMoney(amountOf(incident))} to <bdi>{incident.supplierName}</bdi>
        </>
      }
      about={
        <>
          Invoice <bdi>{incident.reference}</bdi>
          {wanted && (
            <>
              {" "}
              · <bdi className="wrap-anywhere">{wanted}</bdi>
            </>
          )}
        </>
      }
      actions={
        <LinkButton size="sm" href={href}>
          Review
        </LinkButton>
      }
    >
      <Badge label="Payout" tone="accent" icon={Landmark} />
    </QueueRow>
  );
}
