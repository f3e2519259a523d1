"use client";

import { ActionButton, type Call, type Outcome } from "@/components/actions";
import { hrefWith, LinkButton } from "@/components/ui";
import type { ReactNode } from "react";

interface PreviewActionsProps {
  id: string;
  usable: boolean;
  canShadow: boolean;
  /** The sentences that were not expressed. They stay in the editor, to be reworded. */
  leftOver: string;
  children: ReactNode;
}

export function PreviewActions({ id, usable, canShadow, leftOver, children }: PreviewActionsProps): ReactNode {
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
        <ActionButton label="Run as a shadow" {...finish("shadow", "The draft now runs beside the live policy.")} />
      )}
      <LinkButton variant="ghost" href="/policy">
        Discard
      </LinkButton>
      <p className="grow basis-56 note sm:text-right">{children}</p>
    </div>
  );
}
