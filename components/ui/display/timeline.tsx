import { tinted, type Tone } from "@/components/ui/tone";
import clsx from "clsx";
import { Dot, type LucideIcon } from "lucide-react";
import type { ReactNode } from "react";

interface TimelineItemProps {
  title: ReactNode;
  /** Set at the right of the title: a time, a cost. */
  meta?: ReactNode;
  tone?: Tone;
  icon?: LucideIcon;
  children?: ReactNode;
}

/** One step of an `<ol>`. */
export function TimelineItem({ title, meta, tone, icon: Icon = Dot, children }: TimelineItemProps): ReactNode {
  return (
    <li className="group/event flex gap-3">
      <div className="flex flex-col items-center" aria-hidden>
        <Icon className={clsx("size-6 shrink-0 rounded-full p-1.25", tinted(tone))} strokeWidth={2.5} />
        <span className="my-1 w-px grow bg-line-strong group-last/event:hidden" />
      </div>
      <div className="min-w-0 grow pb-5 group-last/event:pb-0">
        <div className="flex min-h-6 flex-wrap items-center justify-between gap-x-4">
          <div className="flex min-w-0 flex-wrap items-center gap-x-2 font-medium">{title}</div>
          {meta && <div className="text-xs text-muted tabular-nums">{meta}</div>}
        </div>
        {children && <div className="mt-1 space-y-2">{children}</div>}
      </div>
    </li>
  );
}
