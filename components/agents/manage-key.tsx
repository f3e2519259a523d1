"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Dialog } from "@/components/ui/dialog";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { useAction } from "@/components/ui/use-action";
import type { AgentKey } from "@/lib/identity/agent-keys";
import type { IssuedKeyReply } from "@/lib/http/routes/agents";
import { AuthorityField } from "./authority";
import { useShowKey } from "./issued-key";

function Choice({ explanation, children }: { explanation: string; children: ReactNode }): ReactNode {
  return (
    <div className="flex items-center justify-between gap-4 border-t pt-4">
      <p className="text-muted">{explanation}</p>
      {children}
    </div>
  );
}

function KeyControls({ agentKey, onClose }: { agentKey: AgentKey; onClose(): void }): ReactNode {
  const { run, pending, error } = useAction();
  const showKey = useShowKey();
  const [authority, setAuthority] = useState(agentKey.authority ?? "");
  const path = `/api/agent-keys/${agentKey.id}`;
  const act = (work: () => Promise<void>) => () => run(() => work().then(onClose));

  const save = act(() =>
    callApi("PATCH", path, { authority: authority || null }).then(() => toast("Authority saved.")),
  );
  const rotate = act(() => callApi<IssuedKeyReply>("POST", `${path}/rotate`).then(showKey));
  const revoke = act(() => callApi("DELETE", path).then(() => toast("Key revoked.")));
  return (
    <>
      <AuthorityField value={authority} onChange={(event) => setAuthority(event.target.value)} />
      <Button disabled={pending || authority === (agentKey.authority ?? "")} onClick={save}>
        Save authority
      </Button>
      <Choice explanation="Get a new key in its place. This one stops at once.">
        <Button disabled={pending} onClick={rotate}>
          Rotate
        </Button>
      </Choice>
      <Choice explanation="Stop this key for good. Payments it has already asked for carry on.">
        <Button variant="danger" disabled={pending} onClick={revoke}>
          Revoke
        </Button>
      </Choice>
      {error && <Notice tone="bad">{error}</Notice>}
    </>
  );
}

export function ManageKey({ agentKey }: { agentKey: AgentKey }): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  const name = agentKey.hint
    ? `key ${agentKey.hint}… of ${agentKey.agentId}`
    : `the environment's key of ${agentKey.agentId}`;
  return (
    <>
      <Button size="sm" aria-label={`Manage ${name}`} onClick={() => setOpen(true)}>
        Manage
      </Button>
      <Dialog open={open} onClose={close} title={`Manage ${name}`}>
        <KeyControls agentKey={agentKey} onClose={close} />
      </Dialog>
    </>
  );
}
