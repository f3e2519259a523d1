import { RowLink } from "@/components/ui";
import type { ReactNode } from "react";

interface QueueRowProps {
  href: string;
  title: ReactNode;
  about: ReactNode;
  actions?: ReactNode;
  /** Badges that say why it is here. */
  children: ReactNode;
}

export function QueueRow({ href, title, about, actions, children }: QueueRowProps): ReactNode {
  return (
    <div className="relative flex flex-wrap items-center gap-x-6 gap-y-3 gutter py-3 hover:bg-canvas">
      <div className="min-w-0 grow basis-72">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <p className="line-clamp-1 text-[0.9375rem] wrap-anywhere">
            <RowLink href={href}>{title}</RowLink>
          </p>
          {children}
        </div>
        <p className="mt-1 note wrap-anywhere">{about}</p>
      </div>
      {actions && <div className="relative z-10 max-sm:w-full">{actions}</div>}
    </div>
  );
}
