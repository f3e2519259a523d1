"use client";

import { ActionButton } from "@/components/actions";
import { Form } from "@/components/form";
import { ChangeList } from "@/components/policy/preview/change-list";
import { type ButtonLook, openDialog } from "@/components/ui";
import type { Preview } from "@/lib/policy/previews";
import type { ReactNode } from "react";

interface PolicyChangeProps extends ButtonLook {
  payee: string;
  action: "trust" | "untrust" | "block" | "unblock";
  label: string;
}

/** Trusting or blocking a payee changes the policy, so it is previewed and applied like any other rule. */
export function PolicyChange({ payee, action, ...trigger }: PolicyChangeProps): ReactNode {
  function review({ id, changes }: Preview): void {
    const content = (
      <Form submit="Apply" path="/api/policy/apply" body={{ id }}>
        <p className="text-muted">From the next payment on, your policy changes like this:</p>
        <ChangeList changes={changes} />
      </Form>
    );
    openDialog({ title: `${trigger.label} ${payee}?`, content });
  }
  return <ActionButton {...trigger} path="/api/policy/preview" body={{ payee, action }} done={review} />;
}
