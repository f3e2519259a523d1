import { type Tone, TONE_TEXT } from "@/components/ui/tone";
import clsx from "clsx";
import type { ReactNode } from "react";

interface MeterProps {
  label: string;
  value: number;
  max: number;
  /** The part of `value` that is not final, drawn lighter. */
  tentative?: number;
  /** A share between 0 and 1 at which to draw a tick. */
  mark?: number;
  tone?: Tone;
}

/** Drawn in SVG because the CSP allows no `style` attribute to set a width. */
export function Meter({ label, value, max, tentative = 0, mark, tone }: MeterProps): ReactNode {
  const percent = (part: number): number => (part <= 0 ? 0 : Math.min(100, Math.max(0.5, (part / max) * 100)));
  return (
    <div
      role="meter"
      aria-label={label}
      aria-valuemin={0}
      aria-valuemax={100}
      aria-valuenow={Math.round(percent(value))}
      className={clsx("overflow-clip rounded-full bg-line", tone ? TONE_TEXT[tone] : "text-series-1")}
    >
      <svg className="block h-1.5 w-full fill-current" aria-hidden>
        <rect width={`${percent(value)}%`} height="100%" opacity={0.4} />
        <rect width={`${percent(value - tentative)}%`} height="100%" />
        {mark !== undefined && <rect x={`${mark * 100}%`} width="2" height="100%" className="fill-surface" />}
      </svg>
    </div>
  );
}
