"use client";

import { Plus } from "lucide-react";
import { type ReactNode, useId, useState } from "react";
import { callApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import type { IssuedKeyReply } from "@/lib/http/routes/agents";
import { AuthorityField } from "./authority";
import { useShowKey } from "./issued-key";

function CreateKeyForm({ agentIds, onClose }: { agentIds: string[]; onClose(): void }): ReactNode {
  const { run, pending, error } = useAction();
  const showKey = useShowKey();
  const suggestions = useId();
  async function create(form: FormData): Promise<void> {
    const grant = { agentId: form.get("agentId"), authority: form.get("authority") || null };
    showKey(await callApi<IssuedKeyReply>("POST", "/api/agent-keys", grant));
    onClose();
  }
  return (
    <form
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        void run(() => create(form));
      }}
    >
      <Field
        label="Agent name"
        hint="Receipts, budgets and the policy's rules go by this name. An agent may have several keys."
      >
        <Input
          name="agentId"
          list={suggestions}
          required
          maxLength={100}
          autoCapitalize="none"
          placeholder="research-agent"
        />
      </Field>
      <datalist id={suggestions}>
        {agentIds.map((agentId) => (
          <option key={agentId} value={agentId} />
        ))}
      </datalist>
      <AuthorityField name="authority" />
      {error && <Notice tone="bad">{error}</Notice>}
      <DialogActions>
        <Button onClick={onClose}>Cancel</Button>
        <Button type="submit" variant="primary" pending={pending}>
          Create key
        </Button>
      </DialogActions>
    </form>
  );
}

export function CreateKey({ agentIds }: { agentIds: string[] }): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button variant="primary" onClick={() => setOpen(true)}>
        <Plus aria-hidden /> New key
      </Button>
      <Dialog open={open} onClose={close} title="New agent key">
        <CreateKeyForm agentIds={agentIds} onClose={close} />
      </Dialog>
    </>
  );
}
