import type { ReactNode } from "react";

export function Logo(): ReactNode {
  return (
    <span className="inline-flex items-center gap-2 text-base font-semibold tracking-tight">
      <svg viewBox="0 0 32 32" className="size-7" aria-hidden>
        <rect width="32" height="32" rx="8" className="fill-ink" />
        <path
          d="M7.5 10v12M24.5 10v12M7.5 14.5 16 18l8.5-3.5"
          className="fill-none stroke-canvas stroke-2"
          strokeLinecap="round"
        />
        <circle cx="16" cy="17.5" r="3.25" className="fill-wire" />
      </svg>
      Tripwire
    </span>
  );
}
