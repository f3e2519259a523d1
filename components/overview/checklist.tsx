import clsx from "clsx";
import { Circle, CircleCheck } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import type { FirstSteps } from "@/lib/reports/first-steps";

const STEPS: { step: keyof FirstSteps; title: string; hint: string; href: string }[] = [
  { step: "hasPolicy", title: "Write your policy", hint: "Limits and payees, in plain English", href: "/policy" },
  { step: "hasAgent", title: "Connect an agent", hint: "Give it a key, never your wallet", href: "/agents" },
  { step: "hasPaid", title: "See a payment paid", hint: "Its receipt shows every check", href: "/payments" },
  { step: "isLive", title: "Go live", hint: "Set up a rail that moves real money", href: "/settings" },
];

/** Goes away by itself once every step is done. */
export function Checklist({ steps }: { steps: FirstSteps }): ReactNode {
  const done = STEPS.filter(({ step }) => steps[step]).length;
  if (done === STEPS.length) return null;
  return (
    <Card title="Get set up" description={`${done} of ${STEPS.length} done`}>
      <ol className="-m-2 grid sm:grid-cols-2 xl:grid-cols-4">
        {STEPS.map(({ step, title, hint, href }) => {
          const Icon = steps[step] ? CircleCheck : Circle;
          return (
            <li key={step}>
              <Link href={href} prefetch={false} className="flex gap-2.5 rounded-lg p-2 hover:bg-canvas">
                <Icon
                  className={clsx("mt-0.5 size-4 shrink-0", steps[step] ? "text-good" : "text-line-strong")}
                  aria-hidden
                />
                <span>
                  <span className={clsx("block font-medium", steps[step] && "text-muted line-through")}>{title}</span>
                  <span className="text-xs text-muted">{hint}</span>
                  {steps[step] && <span className="sr-only"> (done)</span>}
                </span>
              </Link>
            </li>
          );
        })}
      </ol>
    </Card>
  );
}
