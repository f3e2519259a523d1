"use client";

import { type ReactNode, useEffect, useRef, useState } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Button } from "@/components/ui/button";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import type { Brief } from "@/lib/payouts/agent/briefs";
import type { ShownStep } from "@/lib/payouts/agent/transcript";
import { Steps } from "./steps";
import { followRun, RUN_PATH } from "./stream";

interface ConsoleProps {
  label: string;
  incidentId?: string;
  canAttack: boolean;
  /** A run that this page did not start is under way. */
  busy: boolean;
  /** The latest run, shown while none is streaming. */
  children: ReactNode;
}

export function Console({ label, incidentId, canAttack, busy, children }: ConsoleProps): ReactNode {
  const { run, pending, error } = useAction();
  const [steps, setSteps] = useState<ShownStep[]>([]);
  const following = useRef<AbortController>(null);
  useEffect(() => () => following.current?.abort(), []);

  function start(brief: Brief): void {
    following.current = new AbortController();
    const { signal } = following.current;
    setSteps([]);
    void run(() =>
      followRun({ brief, incidentId }, signal, (event) => {
        if (event.type === "said" || event.type === "call") setSteps((earlier) => [...earlier, event]);
      }),
    );
  }

  return (
    <div className="space-y-3">
      <div className="flex flex-wrap gap-2 print:hidden">
        <Button
          variant="primary"
          className="max-w-full"
          disabled={busy}
          pending={pending}
          onClick={() => start("work")}
        >
          <span className="truncate">
            Let {label} work {incidentId ? "this one" : "them all"}
          </span>
        </Button>
        {canAttack && (
          <Button variant="danger" disabled={busy || pending} onClick={() => start("adversary")}>
            Try to break it
          </Button>
        )}
        {(pending || busy) && (
          <ActionButton method="DELETE" path={RUN_PATH}>
            Stop the agent
          </ActionButton>
        )}
      </div>
      {error && <Notice tone="bad">{error}</Notice>}
      {pending ? steps.length > 0 && <Steps steps={steps} /> : children}
    </div>
  );
}
