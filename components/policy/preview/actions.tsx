"use client";

import { ActionButton, type Outcome, type Trigger } from "@/components/actions";
import { type Confirmation, hrefWith } from "@/components/ui";
import type { ReactNode } from "react";
import type { Policy } from "@/lib/ladder/policy";

type Ask = { remove: string } | { restore: number } | { shadow: true } | { policy: Policy; baseVersion: number };

export function openPreview({ id }: { id: string }): Outcome {
  return { goTo: `/policy?preview=${id}#preview` };
}

/** Changes nothing by itself: it opens the preview of its change. */
export function PreviewButton({ ask, ...trigger }: Trigger & { ask: Ask }): ReactNode {
  return <ActionButton size="sm" {...trigger} path="/api/policy/preview" body={ask} done={openPreview} />;
}

interface FinishProps extends Trigger {
  id: string;
  as: "apply" | "shadow";
  /** The sentences that were not expressed. They stay in the editor, to be reworded. */
  leftOver: string;
  confirm?: Confirmation;
}

const FINISHED = {
  apply: "Applied. It holds from the next payment.",
  shadow: "The draft now runs beside the live policy.",
};

export function FinishPreview({ id, as, leftOver, ...button }: FinishProps): ReactNode {
  const done = (): Outcome => ({ message: FINISHED[as], goTo: hrefWith("/policy", { text: leftOver }) });
  return <ActionButton {...button} path={`/api/policy/${as}`} body={{ id }} done={done} />;
}
