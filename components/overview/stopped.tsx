import Link from "next/link";
import type { ReactNode } from "react";
import { Amount } from "@/components/ui/amount";
import { BarList } from "@/components/ui/bar-list";
import { Card } from "@/components/ui/card";
import { CODE_LABELS } from "@/components/ui/code-labels";
import { EmptyState } from "@/components/ui/empty-state";
import { formatCount } from "@/components/ui/format";
import type { Share } from "@/lib/reports/sums";
import type { Code } from "@/lib/ladder/codes";

export function Stopped({ reasons }: { reasons: Share[] }): ReactNode {
  const items = reasons.map(({ key, micros, count }) => ({
    label: CODE_LABELS[key as Code],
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
      description="By what ended the payment"
      actions={
        items.length > 0 && (
          <Link href="/payments?status=blocked" prefetch={false} className="link">
            See all
          </Link>
        )
      }
    >
      {items.length > 0 ? (
        <BarList items={items} tone="bad" />
      ) : (
        <EmptyState title="Nothing was blocked">Blocked payments are counted here by reason.</EmptyState>
      )}
    </Card>
  );
}
