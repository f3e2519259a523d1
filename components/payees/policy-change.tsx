"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api";
import { ChangeList } from "@/components/policy/change-list";
import { Button, type ButtonLook } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { useAction } from "@/components/ui/use-action";
import type { Preview } from "@/lib/policy/previews";

interface PolicyChangeProps extends ButtonLook {
  payee: string;
  action: "trust" | "untrust" | "block" | "unblock";
  label: string;
}

/** Trusting or blocking a payee changes the policy, so it is previewed and applied like any other rule. */
export function PolicyChange({ payee, action, label, ...look }: PolicyChangeProps): ReactNode {
  const [preview, setPreview] = useState<Pick<Preview, "id" | "changes">>();
  const previewing = useAction((message) => toast(message, "bad"));
  const applying = useAction();
  const close = (): void => setPreview(undefined);
  const ask = async (): Promise<void> => setPreview(await callApi("POST", "/api/policy/preview", { payee, action }));
  async function apply(id: string): Promise<void> {
    if (await applying.run(() => callApi("POST", "/api/policy/apply", { id }))) close();
  }
  return (
    <>
      <Button {...look} pending={previewing.pending} onClick={() => previewing.run(ask)}>
        {label}
      </Button>
      {preview && (
        <Dialog open onClose={close} title={`${label} ${payee}?`}>
          <p className="text-muted">From the next payment on, your policy changes like this:</p>
          <ChangeList changes={preview.changes} />
          {applying.error && <Notice tone="bad">{applying.error}</Notice>}
          <DialogActions>
            <Button onClick={close}>Go back</Button>
            <Button variant="primary" pending={applying.pending} onClick={() => apply(preview.id)}>
              Apply
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}
