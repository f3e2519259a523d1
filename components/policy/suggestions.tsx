import type { ReactNode } from "react";
import { Card, plural } from "@/components/ui";
import type { Suggestion } from "@/lib/reports/suggestions";
import { PreviewButton } from "./preview/actions";

export function Suggestions({ all, baseVersion }: { all: Suggestion[]; baseVersion: number }): ReactNode {
  return (
    <Card
      title="From your answers"
      description="Each opens as a preview with its backtest. Nothing changes until you apply it."
    >
      <ul className="divide-y">
        {all.map(({ payee, evidence, change, spared, policy }) => (
          <li key={payee} className="flex flex-wrap items-center gap-3 py-3 first:pt-0 last:pb-0">
            <div className="min-w-0 flex-1 basis-64 break-words">
              <p className="font-medium">{evidence}</p>
              <p className="text-muted">
                You could {change}. That would have spared you {plural(spared, "question")}.
              </p>
            </div>
            <PreviewButton label="Preview…" name={`Preview the change for ${payee}`} ask={{ policy, baseVersion }} />
          </li>
        ))}
      </ul>
    </Card>
  );
}
