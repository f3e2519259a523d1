import clsx from "clsx";
import type { ReactNode } from "react";
import { differences } from "@/lib/screening/lookalike";

const ROWS = [
  { side: "a", label: "This payee", mark: "bg-bad-soft text-bad" },
  { side: "b", label: "You know", mark: "bg-good-soft text-good" },
] as const;

/** One above the other in a fixed-width face, so that the odd characters line up. */
export function Lookalike({ payee, resembles }: { payee: string; resembles: string }): ReactNode {
  const parts = differences(payee, resembles);
  return (
    <dl className="grid grid-cols-[auto_minmax(0,1fr)] items-baseline gap-x-3 gap-y-0.5 rounded-lg border px-3 py-2">
      {ROWS.map(({ side, label, mark }) => (
        <div key={side} className="col-span-2 grid grid-cols-subgrid items-baseline">
          <dt className="text-xs text-muted">{label}</dt>
          <dd dir="ltr" className="font-mono break-all">
            {parts.map((part, index) =>
              part.same || part[side] === "" ? (
                part[side]
              ) : (
                <mark key={index} className={clsx("rounded-sm font-bold underline underline-offset-2", mark)}>
                  {part[side]}
                </mark>
              ),
            )}
          </dd>
        </div>
      ))}
    </dl>
  );
}
