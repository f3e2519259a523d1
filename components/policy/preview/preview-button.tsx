"use client";

import { ActionButton, type Outcome, type Trigger } from "@/components/actions";
import type { Policy } from "@/lib/ladder/policy";
import type { ReactNode } from "react";

type Ask = { remove: string } | { restore: number } | { shadow: true } | { policy: Policy; baseVersion: number };

export function openPreview({ id }: { id: string }): Outcome {
  return { goTo: `/policy?preview=${id}#preview` };
}

/** Changes nothing by itself: it opens the preview of its change. */
export function PreviewButton({ ask, ...trigger }: Trigger & { ask: Ask }): ReactNode {
  return <ActionButton size="sm" {...trigger} path="/api/policy/preview" body={ask} done={openPreview} />;
}
