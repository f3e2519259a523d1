"use client";

import { Plus } from "lucide-react";
import { ActionButton, DeleteButton } from "@/components/actions";
import { Field, FormButton } from "@/components/form";
import { Button, CodeBlock, CopyButton, Notice, openDialog, useDialog } from "@/components/ui";
import type { IssuedKeyReply } from "@/lib/http/routes/agents";
import type { ReactNode } from "react";
import type { AgentKey } from "@/lib/identity/agent-keys";
import { AuthorityField } from "./authority";
import { SetUp } from "./set-up";
import type { Connection } from "./snippets";

/** How an agent reaches this installation. */
export type Server = Omit<Connection, "key">;

const LAST_SIGHT = {
  title: "Close without the key?",
  description: "It cannot be shown again. If you have not copied it, you will need to rotate it.",
  action: "Close",
};

function IssuedKey({ connection }: { connection: Connection }): ReactNode {
  return (
    <>
      <Notice tone="warn" actions={<CopyButton text={connection.key} label="Copy key" />}>
        Copy it now. Tripwire keeps only a hash and cannot show it again.
      </Notice>
      <CodeBlock>{connection.key}</CodeBlock>
      <SetUp connection={connection} />
      <Button variant="primary" className="ml-auto flex!" onClick={useDialog()?.finish}>
        Done
      </Button>
    </>
  );
}

function showKey(server: Server, { agentId, key }: IssuedKeyReply): void {
  const content = <IssuedKey connection={{ ...server, key }} />;
  openDialog({ title: `New key for ${agentId}`, content, confirmClose: LAST_SIGHT });
}

export function CreateKey({ server }: { server: Server }): ReactNode {
  return (
    <FormButton
      label="New key"
      icon={<Plus aria-hidden />}
      variant="primary"
      title="New agent key"
      submit="Create key"
      path="/api/agent-keys"
      done={(issued: IssuedKeyReply) => showKey(server, issued)}
    >
      <Field
        name="agentId"
        label="Agent name"
        hint="Receipts, budgets and the policy's rules go by this name. An agent may have several keys."
        suggest="agents"
        placeholder="research-agent"
        maxLength={100}
        required
      />
      <AuthorityField />
      <Field name="expiresInDays" label="Expires after (days)" kind="number" placeholder="Never" />
    </FormButton>
  );
}

const ROTATE = {
  title: "Rotate this key?",
  description: "You get a new key in its place. This one stops at once, for good.",
  action: "Rotate",
};
const REVOKE = {
  title: "Revoke this key?",
  description: "It stops for good. Payments it has already asked for carry on.",
  action: "Revoke",
};

export function ManageKey({ agentKey, server }: { agentKey: AgentKey; server: Server }): ReactNode {
  const { id, hint, agentId } = agentKey;
  const path = `/api/agent-keys/${id}`;
  return (
    <FormButton
      label="Manage"
      size="sm"
      name={`Manage ${hint ? `key ${hint}…` : "the environment's key"} of ${agentId}`}
      submit="Save authority"
      method="PATCH"
      path={path}
      initial={agentKey}
      toBody={(values: object) => ({ authority: null, ...values })}
      done="Authority saved."
    >
      <div className="flex gap-2 border-b pb-4">
        <ActionButton
          label="Rotate"
          path={`${path}/rotate`}
          confirm={ROTATE}
          done={(issued: IssuedKeyReply) => showKey(server, issued)}
        />
        <DeleteButton label="Revoke" size="md" path={path} confirm={REVOKE} done="Key revoked." />
      </div>
      <AuthorityField />
    </FormButton>
  );
}
