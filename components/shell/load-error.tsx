"use client";

import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import { Button } from "@/components/ui/button";
import { EmptyState } from "@/components/ui/empty-state";

export function LoadError({ error }: { error: Error & { digest?: string } }): ReactNode {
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
