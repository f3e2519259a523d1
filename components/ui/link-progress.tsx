"use client";

import { useLinkStatus } from "next/link";
import type { ReactNode } from "react";

/** Goes inside a `Link`. The old page stays readable under a line that shows the new one is on its way. */
export function LinkProgress(): ReactNode {
  const { pending } = useLinkStatus();
  return (
    pending && <span className="fixed inset-x-0 top-0 z-50 h-0.5 origin-left animate-progress bg-wire" aria-hidden />
  );
}
