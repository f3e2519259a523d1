import Link from "next/link";
import type { ReactNode } from "react";
import { Meter } from "./meter";
import type { Tone } from "./tone";

interface BarListProps {
  items: { label: string; value: number; shown: ReactNode; href?: string }[];
  tone?: Tone;
}

/** A ranking, each bar drawn against the largest. */
export function BarList({ items, tone }: BarListProps): ReactNode {
  const max = Math.max(...items.map((item) => item.value));
  return (
    <ul className="space-y-3">
      {items.map(({ label, value, shown, href }) => (
        <li key={label}>
          <div className="mb-1 flex justify-between gap-3">
            <bdi className="truncate">
              {href ? (
                <Link href={href} prefetch={false} className="hover:underline">
                  {label}
                </Link>
              ) : (
                label
              )}
            </bdi>
            <span className="shrink-0 tabular-nums">{shown}</span>
          </div>
          <Meter label={label} value={value} max={max} tone={tone} />
        </li>
      ))}
    </ul>
  );
}
