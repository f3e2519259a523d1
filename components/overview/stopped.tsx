import type { ReactNode } from "react";
import { Amount, BarList, Card, EmptyState, formatCount } from "@/components/ui";
import { labelOf, type Code } from "@/lib/ladder/codes";
import type { Share } from "@/lib/reports/sums";

export function Stopped({ reasons }: { reasons: Share[] }): ReactNode {
  const items = reasons.map(({ key, micros, count }) => ({
    label: labelOf(key as Code),
    value: micros,
    shown: (
      <>
        <span className="text-muted">{formatCount(count)} for </span>
        <Amount micros={micros} />
      </>
    ),
  }));
  return (
    <Card
      title="What Tripwire stopped"
      description="By the rule, check or person that refused it"
      seeAll={items.length > 0 ? "/payments?status=blocked" : undefined}
    >
      {items.length > 0 ? (
        <BarList items={items} tone="bad" />
      ) : (
        <EmptyState title="Nothing was stopped">Refused payments are counted here by reason.</EmptyState>
      )}
    </Card>
  );
}
