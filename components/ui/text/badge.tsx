import clsx from "clsx";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { type Tone, tinted } from "@/components/ui/tone";

export interface BadgeLook {
  label: string;
  tone?: Tone;
  icon?: LucideIcon;
  /** What it means, shown on hover. */
  title?: string;
}

export function Badge({ label, tone, icon: Icon, title }: BadgeLook): ReactNode {
  return (
    <span
      title={title}
      className={clsx(
        "inline-flex max-w-full items-center gap-1 rounded-md px-1.5 py-0.5 align-middle text-xs font-medium tracking-normal whitespace-nowrap",
        tinted(tone),
      )}
    >
      {Icon && <Icon className="size-3 shrink-0" strokeWidth={2.5} aria-hidden />}
      <span className="truncate">{label}</span>
    </span>
  );
}

/** Goes beside every result that a mock could have given, and shows if one did. */
export function MockLabel({ mode }: { mode: string | undefined }): ReactNode {
  if (mode !== "mock") return null;
  return (
    <span
      title="An offline mock gave this result, not the real service."
      className="inline-block rounded border border-dashed border-line-strong px-1 align-middle font-mono text-[0.6875rem] leading-4 font-normal tracking-normal text-muted"
    >
      mock
    </span>
  );
}
