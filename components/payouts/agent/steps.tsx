import type { ShownStep } from "@/lib/payouts/agent/transcript";
import { Check, ShieldX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";

function StepLine({ step }: { step: ShownStep }): ReactNode {
  if (step.type === "said") return <li className="px-3 py-1.5 whitespace-pre-wrap text-muted italic">{step.text}</li>;
  const isRefusal = step.refusal !== undefined && step.refusal !== "unavailable";
  const Icon = isRefusal ? ShieldX : step.refusal ? TriangleAlert : Check;
  return (
    <li className={isRefusal ? "flex gap-2.5 rounded-lg bg-ink px-3 py-2.5 text-surface" : "flex gap-2.5 px-3 py-1.5"}>
      <Icon className="mt-0.5 size-4 shrink-0" aria-hidden />
      <div className="min-w-0">
        <p className="flex flex-wrap items-baseline gap-x-2">
          {isRefusal && <strong>Refused by code</strong>}
          <code className="font-mono text-xs">{step.tool}</code>
          <bdi className="font-medium">{step.reference}</bdi>
        </p>
        <p className={isRefusal ? undefined : "text-muted"}>{step.summary}</p>
      </div>
    </li>
  );
}

/** The reversed column keeps the newest step in view while the list grows. */
export function Steps({ steps }: { steps: ShownStep[] }): ReactNode {
  return (
    <div
      role="log"
      aria-label="The agent's steps"
      tabIndex={0}
      className="flex max-h-96 flex-col-reverse overflow-y-auto rounded-lg border p-1.5"
    >
      <ol className="space-y-1 text-small wrap-anywhere">
        {steps.map((step, index) => (
          <StepLine key={index} step={step} />
        ))}
      </ol>
    </div>
  );
}
