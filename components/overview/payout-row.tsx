import { Landmark } from "lucide-react";
import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { LinkButton } from "@/components/ui/button";
import { formatMoney } from "@/lib/money/currency";
import { ACTION_LABELS } from "@/lib/payouts/commander";
import type { Summary } from "@/lib/payouts/assessment";
import { amountOf, type Incident } from "@/lib/payouts/facts";
import { QueueRow } from "./queue-row";

/** A payout is answered on its own page, beside its evidence. */
export function PayoutRow({ incident }: { incident: Incident }): ReactNode {
  const summary = incident.summary as Summary | null;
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
          {summary && ` · Recommended: ${ACTION_LABELS[summary.recommended]}`}
        </>
      }
      actions={
        <LinkButton size="sm" href={href}>
          Review
        </LinkButton>
      }
    >
      <Badge tone="accent" icon={Landmark}>
        Payout
      </Badge>
    </QueueRow>
  );
}
