import { ActionButton } from "@/components/actions";
import { Checklist } from "@/components/ui";
import type { DemoStatus } from "@/lib/demo/stage";
import clsx from "clsx";
import { Play, RotateCcw } from "lucide-react";
import type { ReactNode } from "react";
import { readFirstSteps } from "@/lib/reports/first-steps";
import type { Runtime } from "@/lib/runtime/runtime";

const RESET = {
  title: "Reset the demo?",
  description: "This clears the demo's receipts, what it has learned, and any rules you applied.",
  action: "Reset",
};

function describe({ next, waitingFor, needsReset, isHalted }: DemoStatus): string {
  if (isHalted) return "It goes on after Resume.";
  if (needsReset)
    return "Your own payments have used part of the allowance. To play the rest as written, reset it first.";
  if (waitingFor) return "This payment must be decided before the next can run.";
  return next ? `Next: ${next.title}.` : "All played. Open a payment to see why it went as it did.";
}

export function DemoBar({ status }: { status: DemoStatus }): ReactNode {
  const { played, total, next, waitingFor, needsReset, isHalted } = status;
  return (
    <section
      aria-label="Stage demo"
      className="flex flex-wrap items-center gap-x-6 gap-y-3 rounded-xl border border-dashed border-line-strong gutter py-3"
    >
      <div className="min-w-0 grow basis-64">
        <p className="flex items-center gap-3 font-medium">
          Stage demo
          <span className="flex gap-1" aria-hidden>
            {Array.from({ length: total }, (_, scene) => (
              <span
                key={scene}
                className={clsx("h-1 w-3 rounded-full", scene < played ? "bg-wire" : "bg-line-strong")}
              />
            ))}
          </span>
          <span className="font-normal text-muted tabular-nums">
            {played} of {total}
          </span>
        </p>
        <p className="text-muted">{describe(status)}</p>
      </div>
      <div className="flex flex-row-reverse flex-wrap justify-end gap-2 sm:flex-row">
        <ActionButton
          label={<span className={needsReset || !next ? undefined : "max-sm:sr-only"}>Reset demo</span>}
          icon={<RotateCcw aria-hidden />}
          path="/api/demo/reset"
          variant={needsReset ? "secondary" : "ghost"}
          confirm={RESET}
        />
        {next && (
          <ActionButton
            label="Run next demo payment"
            icon={<Play aria-hidden />}
            path="/api/demo/next"
            variant={needsReset ? "secondary" : "primary"}
            disabled={isHalted || waitingFor !== undefined}
          />
        )}
      </div>
    </section>
  );
}

const STEPS = {
  hasRail: { title: "Set up a way to pay", hint: "A wallet for your agents' purchases", href: "/wallet" },
  hasFunds: { title: "Fund the wallet", hint: "Only as much as agents may spend", href: "/wallet" },
  hasPolicy: { title: "Write your policy", hint: "Limits and payees, in plain English", href: "/policy" },
  hasAgent: { title: "Give an agent a key", hint: "Its own key, never your wallet", href: "/agents" },
  hasPaid: { title: "Make a first payment", hint: "Point the agent at Tripwire", href: "/agents" },
  isLive: { title: "Go live", hint: "Set up a rail that moves real money", href: "/settings" },
};

export async function FirstSteps({ runtime }: { runtime: Runtime }): Promise<ReactNode> {
  const done = await readFirstSteps(runtime, runtime.config.agentKeys.length);
  const steps = Object.fromEntries(Object.entries(STEPS).filter(([name]) => name in done));
  return <Checklist<string> title="Get set up" steps={steps} done={done} />;
}
