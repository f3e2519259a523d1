import type { ReactNode } from "react";

/** A strip of `Stat`s: two to a row on a phone, one row on a desk. */
export function Stats({ children }: { children: ReactNode }): ReactNode {
  return <dl className="flex flex-wrap gap-px overflow-clip rounded-xl border bg-line shadow-card">{children}</dl>;
}

export function Stat({ label, value, hint }: { label: string; value: ReactNode; hint?: ReactNode }): ReactNode {
  return (
    <div className="min-w-0 grow basis-2/5 bg-surface gutter py-3.5 md:basis-0 print:basis-0">
      <dt className="note">{label}</dt>
      <dd className="mt-0.5 text-xl font-semibold tracking-tight tabular-nums">{value}</dd>
      {hint && <dd className="mt-0.5 text-xs text-muted">{hint}</dd>}
    </div>
  );
}
