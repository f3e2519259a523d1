import { Badge, TextLink, Time } from "@/components/ui";
import { ENDINGS } from "@/lib/payouts/agent/runs";
import type { Transcript } from "@/lib/payouts/agent/transcript";
import type { ReactNode } from "react";
import { Steps } from "./steps";

const TONES = { running: "accent", finished: "good", step_limit: "warn", cancelled: "neutral", failed: "bad" } as const;

export function LastRun({ run }: { run: Transcript }): ReactNode {
  const isDrill = run.brief === "adversary";
  return (
    <div className="space-y-3">
      <div className="flex flex-wrap items-center gap-x-2 gap-y-1">
        <h3 className="font-semibold">What the agent did</h3>
        <Badge label={ENDINGS[run.state]} tone={TONES[run.state]} />
        {isDrill && <Badge label="Hostile brief" tone="warn" />}
        {run.startedBy === "bank_event" && <Badge label="Woken by the bank" />}
        <span className="text-xs text-muted">
          {run.actor} · <Time at={run.startedAt} />
        </span>
      </div>
      <ul aria-label="What the agent did" className="divide-y text-small wrap-anywhere empty:hidden">
        {run.deeds.map(({ incidentId, reference, summary, refused }) => (
          <li key={incidentId} className="flex flex-wrap gap-x-3 py-1.5">
            <TextLink href={`/payouts/${incidentId}`} className="font-medium hover:underline">
              <bdi>{reference}</bdi>
            </TextLink>
            <span className="min-w-0 flex-1 basis-56 text-muted">{summary}</span>
            {refused > 0 && <span className="font-medium text-bad">{refused} refused</span>}
          </li>
        ))}
      </ul>
      {run.report && <p className="text-small wrap-anywhere whitespace-pre-wrap text-muted italic">{run.report}</p>}
      {run.steps.length > 0 && (
        <details key={run.id} open={isDrill || run.state === "running"}>
          <summary className="mb-2 tap cursor-pointer content-center note">Every step ({run.steps.length})</summary>
          <Steps steps={run.steps} />
        </details>
      )}
    </div>
  );
}
