import type { ReactNode } from "react";
import { Card } from "@/components/ui";

export function Logo(): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 text-base font-semibold tracking-tight">
      <svg viewBox="0 0 32 32" className="size-7" aria-hidden>
        <rect width="32" height="32" rx="8" className="fill-ink" />
        <path d="M0 12h32M16 12v13" className="fill-none stroke-canvas stroke-2" />
        <circle cx="16" cy="12" r="4.5" strokeWidth="1.5" className="fill-wire stroke-ink" />
      </svg>
      Tripwire
    </span>
  );
}

/** The page of someone who is not signed in yet. */
export function Entrance({ children }: { children: ReactNode }): ReactNode {
  return (
    <main className="mx-auto flex min-h-dvh max-w-sm flex-col justify-center gap-5 px-4 pb-24">
      <Logo />
      <Card>
        <div className="space-y-4 py-1">{children}</div>
      </Card>
    </main>
  );
}
