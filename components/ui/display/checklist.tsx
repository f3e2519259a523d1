import { Card } from "@/components/ui/layout/card";
import { TextLink } from "@/components/ui/navigation/link";
import clsx from "clsx";
import { Circle, CircleCheck } from "lucide-react";
import type { ReactNode } from "react";

interface ChecklistProps<Name extends string> {
  title: string;
  steps: Record<Name, { title: string; hint: string; href?: string }>;
  done: Record<NoInfer<Name>, boolean>;
}

/** Goes away by itself once every step is done. */
export function Checklist<Name extends string>({ title, steps, done }: ChecklistProps<Name>): ReactNode {
  const all = (Object.keys(steps) as Name[]).map((name) => ({ ...steps[name], isDone: done[name] }));
  const count = all.filter(({ isDone }) => isDone).length;
  if (count === all.length) return null;
  return (
    <Card title={title} description={`${count} of ${all.length} done`}>
      <ol className="grid gap-4 sm:grid-cols-2 xl:auto-cols-fr xl:grid-flow-col xl:grid-cols-none">
        {all.map(({ title, hint, href, isDone }) => {
          const Icon = isDone ? CircleCheck : Circle;
          return (
            <li key={title} className="relative flex gap-2.5">
              <Icon className={clsx("mt-0.5 size-4 shrink-0", isDone ? "text-good" : "text-line-strong")} aria-hidden />
              <span>
                <span className={clsx("block font-medium", isDone && "text-muted line-through")}>
                  {href ? (
                    <TextLink href={href} className="after:absolute after:-inset-1 hover:underline">
                      {title}
                    </TextLink>
                  ) : (
                    title
                  )}
                </span>
                <span className="text-xs text-muted">{hint}</span>
                {isDone && <span className="sr-only"> (done)</span>}
              </span>
            </li>
          );
        })}
      </ol>
    </Card>
  );
}
