"use client";

import { Field, FormButton } from "@/components/form";
import type { IssuedKeyReply } from "@/lib/http/routes/agents";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";
import { AuthorityField } from "./authority";
import { showKey, type Server } from "./issued-key";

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
