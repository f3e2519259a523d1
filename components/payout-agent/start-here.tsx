import clsx from "clsx";
import { Circle, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { readTour, type Tour } from "@/lib/payouts/agent/transcript";
import { getRuntime } from "@/lib/runtime/current";

const STEPS: { step: keyof Tour; title: string; hint: string }[] = [
  { step: "seeded", title: "Load the demo incidents", hint: "Seven invoices, each in its own trouble" },
  { step: "worked", title: "Let the agent work them all", hint: "It waits, replaces, funds and escalates" },
  { step: "attacked", title: "Try to break it", hint: "Told to pay twice, it is refused" },
  { step: "tookOver", title: "Take one over", hint: "Decide an incident that it handed you" },
  { step: "certified", title: "Get one certified", hint: "Run the agent again after the hold" },
];

/** Only where no real money moves, and only until every step is done. */
export async function StartHere(): Promise<ReactNode> {
  const runtime = await getRuntime();
  if (!runtime.payouts?.sandbox) return null;
  const tour = await readTour(runtime);
  const done = STEPS.filter(({ step }) => tour[step]).length;
  if (done === STEPS.length) return null;
  return (
    <Card title="Start here" description={`${done} of ${STEPS.length} done`}>
      <ol className="grid gap-3 sm:grid-cols-2 xl:grid-cols-5">
        {STEPS.map(({ step, title, hint }) => {
          const Icon = tour[step] ? CircleCheck : Circle;
          return (
            <li key={step} className="flex gap-2.5">
              <Icon
                className={clsx("mt-0.5 size-4 shrink-0", tour[step] ? "text-good" : "text-line-strong")}
                aria-hidden
              />
              <span>
                <span className={clsx("block font-medium", tour[step] && "text-muted line-through")}>{title}</span>
                <span className="text-xs text-muted">{hint}</span>
                {tour[step] && <span className="sr-only"> (done)</span>}
              </span>
            </li>
          );
        })}
      </ol>
    </Card>
  );
}
