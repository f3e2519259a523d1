"use client";

import { ActionButton, type Call, type Outcome, type Trigger } from "@/components/actions";
import { hrefWith, LinkButton } from "@/components/ui";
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

interface PreviewActionsProps {
  id: string;
  usable: boolean;
  canShadow: boolean;
  /** Another draft is running as a shadow. */
  replacesShadow: boolean;
  /** The sentences that were not expressed. They stay in the editor, to be reworded. */
  leftOver: string;
  children: ReactNode;
}

const REPLACE_SHADOW = {
  title: "Replace the running shadow?",
  description: "Only one draft runs as a shadow. The other one, and its comparison so far, will be gone.",
  action: "Replace it",
};

export function PreviewActions({
  id,
  usable,
  canShadow,
  replacesShadow,
  leftOver,
  children,
}: PreviewActionsProps): ReactNode {
  const finish = (route: string, message: string): Call & { done(): Outcome } => ({
    path: `/api/policy/${route}`,
    body: { id },
    done: () => ({ message, goTo: hrefWith("/policy", { text: leftOver }) }),
  });
  return (
    <div className="flex flex-wrap items-center gap-2 border-t pt-4">
      {usable && (
        <ActionButton
          label="Apply"
          variant="primary"
          {...finish("apply", "Applied. It holds from the next payment.")}
        />
      )}
      {usable && canShadow && (
        <ActionButton
          label="Run as a shadow"
          confirm={replacesShadow ? REPLACE_SHADOW : undefined}
          {...finish("shadow", "The draft now runs beside the live policy.")}
        />
      )}
      <LinkButton variant="ghost" href="/policy">
        Discard
      </LinkButton>
      <p className="grow basis-56 note sm:text-right">{children}</p>
    </div>
  );
}
