import { Amount } from "@/components/ui/text/amount";
import type { Micros } from "@/lib/core/money/usd";
import type { ReactNode } from "react";

/** A strip of `Stat`s: two to a row on a phone, one row on a desk. */
export function Stats({ children }: { children: ReactNode }): ReactNode {
  return <dl className="flex flex-wrap gap-px overflow-clip rounded-xl border bg-line shadow-card">{children}</dl>;
}

interface StatProps {
  label: string;
  value?: ReactNode;
  /** An amount, in place of `value`. Null when it is not known. */
  micros?: Micros | null;
  hint?: ReactNode;
}

export function Stat({ label, micros, value, hint }: StatProps): ReactNode {
  const amount = typeof micros === "number" ? <Amount micros={micros} /> : "Unknown";
  return (
    <div className="min-w-0 grow basis-2/5 bg-surface gutter py-3.5 md:basis-0 print:basis-0">
      <dt className="note">{label}</dt>
      <dd className="mt-0.5 text-xl font-semibold tracking-tight tabular-nums">{value ?? amount}</dd>
      {hint && <dd className="mt-0.5 text-xs text-muted">{hint}</dd>}
    </div>
  );
}
