import { Card, EmptyState, formatCount, formatPercent } from "@/components/ui";
import type { PanelResult } from "@/lib/payments/limits/tallies";
import type { ReactNode } from "react";

const RESULTS: [PanelResult, string][] = [
  ["referred_then_declined", "Sent to you, and you declined"],
  ["referred_then_approved", "Sent to you, and you approved anyway"],
  ["passed", "Passed, with no complaint"],
  ["passed_then_reported", "Passed, and you reported it"],
];

export function Learned({ record }: { record: Record<PanelResult, number> }): ReactNode {
  // A pass that the owner never looked at says nothing about agreement.
  const judged = record.referred_then_declined + record.referred_then_approved + record.passed_then_reported;
  return (
    <Card title="What Tripwire has learned" description="The review panel's record against you">
      {judged + record.passed === 0 ? (
        <EmptyState title="No verdicts yet">Large or suspicious payments go to the panel.</EmptyState>
      ) : (
        <>
          {judged > 0 && (
            <p className="mb-3 text-muted">
              <span className="mr-1 text-xl font-semibold text-ink tabular-nums">
                {formatPercent(record.referred_then_declined / judged)}
              </span>{" "}
              agreed with you, of the {formatCount(judged)} you judged
            </p>
          )}
          <dl className="space-y-1.5 text-small">
            {RESULTS.map(([result, label]) => (
              <div key={result} className="flex justify-between gap-3">
                <dt className="text-muted">{label}</dt>
                <dd className="tabular-nums">{formatCount(record[result])}</dd>
              </div>
            ))}
          </dl>
        </>
      )}
    </Card>
  );
}
