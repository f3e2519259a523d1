import type { ReactNode } from "react";
import { Card, Time } from "@/components/ui";
import type { Receipt } from "@/lib/payments/receipts/schema";

export function PeopleCard({ receipt: { approvals = [], actions = [] } }: { receipt: Receipt }): ReactNode {
  const deeds = [...approvals.map((given) => ({ ...given, action: given.answer })), ...actions];
  if (deeds.length === 0) return null;
  return (
    <Card title="Who did what">
      <ul className="space-y-2">
        {deeds
          .sort((a, b) => a.at.localeCompare(b.at))
          .map(({ name, action, at, note }, index) => (
            <li key={index} className="wrap-anywhere">
              <bdi className="font-medium">{name}</bdi> · {action.replaceAll("_", " ")} ·{" "}
              <span className="text-muted">
                <Time at={at} />
              </span>
              {note && (
                <p dir="auto" className="text-muted">
                  {note}
                </p>
              )}
            </li>
          ))}
      </ul>
    </Card>
  );
}
