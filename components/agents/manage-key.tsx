"use client";

import { ActionButton } from "@/components/actions";
import { FormButton } from "@/components/form";
import type { IssuedKeyReply } from "@/lib/http/routes/agents";
import type { AgentKey } from "@/lib/identity/agent-keys";
import type { ReactNode } from "react";
import { AuthorityField } from "./authority";
import { showKey, type Server } from "./issued-key";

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
        <ActionButton
          label="Revoke"
          variant="danger"
          method="DELETE"
          path={path}
          confirm={REVOKE}
          done="Key revoked."
        />
      </div>
      <AuthorityField />
    </FormButton>
  );
}
