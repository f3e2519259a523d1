"use client";

import { ActionButton, followEvents, toastError, useAction } from "@/components/actions";
import { Button } from "@/components/ui";
import type { RunEvent } from "@/lib/http/routes/payouts/agent";
import type { Brief } from "@/lib/payouts/agent/briefs";
import type { ShownStep } from "@/lib/payouts/agent/transcript";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { Steps } from "./steps";

const RUN_PATH = "/api/payouts/agent/run";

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
  const { run, pending } = useAction();
  const [steps, setSteps] = useState<ShownStep[]>([]);
  const following = useRef<AbortController>(null);
  useEffect(() => () => following.current?.abort(), []);

  function start(brief: Brief): void {
    following.current = new AbortController();
    const { signal } = following.current;
    setSteps([]);
    function onEvent(event: RunEvent): void {
      if (event.type === "said" || event.type === "call") setSteps((earlier) => [...earlier, event]);
    }
    // Leaving the page ends the run, which is no failure to report.
    const onError = (error: unknown): void => void (signal.aborted || toastError(error));
    run({ send: () => followEvents({ path: RUN_PATH, body: { brief, incidentId }, signal }, onEvent) }, onError);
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
        {(pending || busy) && <ActionButton label="Stop the agent" method="DELETE" path={RUN_PATH} />}
      </div>
      {pending ? steps.length > 0 && <Steps steps={steps} /> : children}
    </div>
  );
}
