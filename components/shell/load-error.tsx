"use client";

import { Button, EmptyState } from "@/components/ui";
import { SECOND } from "@/lib/core/time";
import { TriangleAlert } from "lucide-react";
import { type ReactNode, useEffect } from "react";

const RETRY_MS = 5 * SECOND;

/** A restart can cut a live refresh short, and a dashboard left open must come back without a click. */
async function reloadIfServed(): Promise<void> {
  const reply = await fetch(location.href).catch(() => undefined);
  if (reply?.ok) location.reload();
}

export function LoadError({ error }: { error: Error & { digest?: string } }): ReactNode {
  useEffect(() => {
    const timer = setInterval(() => void reloadIfServed(), RETRY_MS);
    return () => clearInterval(timer);
  }, []);
  return (
    <div role="alert" className="grid min-h-[60dvh] place-content-center">
      <EmptyState
        icon={TriangleAlert}
        title="This page could not be loaded"
        action={<Button onClick={() => location.reload()}>Try again</Button>}
      >
        No payment was changed. If it keeps happening, run <code>tripwire doctor</code>
        {error.digest && ` and look for ${error.digest} in the server's log`}.
      </EmptyState>
    </div>
  );
}
