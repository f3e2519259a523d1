import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { type Tone, TONE_TEXT, TONE_TINT } from "./tone";

interface BadgeProps {
  tone?: Tone;
  icon?: LucideIcon;
  title?: string;
  children: ReactNode;
}

export function Badge({ tone = "neutral", icon: Icon, title, children }: BadgeProps): ReactNode {
  return (
    <span
      title={title}
      className={clsx(
        "inline-flex max-w-full items-center gap-1 rounded-md px-1.5 py-0.5 align-middle text-xs font-medium tracking-normal whitespace-nowrap",
        TONE_TINT[tone],
        TONE_TEXT[tone],
      )}
    >
      {Icon && <Icon className="size-3 shrink-0" strokeWidth={2.5} aria-hidden />}
      <span className="truncate">{children}</span>
    </span>
  );
}

/** Goes beside every result that came from a mock. */
export function MockLabel(): ReactNode {
  return (
    <span
      title="An offline mock gave this result, not the real service."
      className="inline-block rounded border border-dashed border-line-strong px-1 align-middle font-mono text-[0.6875rem] leading-4 font-normal tracking-normal text-muted"
    >
      mock
    </span>
  );
}
