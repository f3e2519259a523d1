import { ActionButton } from "@/components/actions";
import type { ReactNode } from "react";

export const RESOLVE_WARNINGS = {
  paid: "Do this once the wallet's or bank's own activity shows the charge. The amount stays counted as spent.",
  not_paid:
    "Do this only when the wallet's or bank's own activity shows no charge. The amount is freed, and the agent may buy the same thing again.",
};

export function UnconfirmedActions({ id }: { id: string }): ReactNode {
  const path = `/api/receipts/${id}`;
  return (
    <div className="flex flex-wrap gap-2">
      <ActionButton
        label="Ask again"
        size="sm"
        path={`${path}/recheck`}
        done="Asked again. If it still shows as unconfirmed, the rail does not know yet."
      />
      <ActionButton
        label="Mark paid"
        size="sm"
        path={`${path}/resolve`}
        body={{ answer: "paid" }}
        confirm={{ title: "Mark this payment paid?", description: RESOLVE_WARNINGS.paid, action: "Mark paid" }}
      />
      <ActionButton
        label="Mark not paid"
        size="sm"
        path={`${path}/resolve`}
        body={{ answer: "not_paid" }}
        confirm={{
          title: "Mark this payment not paid?",
          description: RESOLVE_WARNINGS.not_paid,
          action: "Mark not paid",
        }}
      />
    </div>
  );
}
