"use client";

import { ActionButton, type Outcome } from "@/components/actions";
import { Checkbox, Field, FormButton } from "@/components/form";
import { CodeBlock, CopyButton, openDialog } from "@/components/ui";
import type { ShownPerson } from "@/lib/http/changes/person";
import type { Invited, Removed } from "@/lib/http/routes/people";
import type { Role } from "@/lib/identity/principal";
import { Plus } from "lucide-react";
import { type ReactNode, useState } from "react";
import { ROLE_LABELS, ROLE_POWERS } from "./roles";

function PostFields({ startsAs }: { startsAs: Role }): ReactNode {
  const [role, setRole] = useState(startsAs);
  return (
    <>
      <Field name="name" label="Name" hint="Receipts and the ledger go by it." maxLength={60} required />
      <Field
        name="role"
        label="Role"
        hint={ROLE_POWERS[role]}
        options={ROLE_LABELS}
        onChange={({ target }) => setRole(target.value as Role)}
      />
      {role === "approver" && <Field name="limitUsd" label="Largest payment ($)" kind="usd" placeholder="No limit" />}
    </>
  );
}

function showLink({ inviteUrl }: Invited): void {
  const content = (
    <>
      <p className="text-muted">
        Send it to them alone. It works once, for three days, and is not shown again.
        {!inviteUrl.startsWith("https:") &&
          " It opens only on the server's own machine until PUBLIC_URL is an https address."}
      </p>
      <CodeBlock>{inviteUrl}</CodeBlock>
      <CopyButton text={inviteUrl} label="Copy link" />
    </>
  );
  openDialog({ title: "Their invitation link", content });
}

export function InvitePerson({ underQuorum }: { underQuorum: boolean }): ReactNode {
  return (
    <FormButton
      label="Invite"
      icon={<Plus aria-hidden />}
      variant="primary"
      title="Invite a person"
      about={underQuorum && "An approver or owner only reads until the quorum has confirmed their passkey here."}
      submit="Make their link"
      path="/api/people"
      done={showLink}
    >
      <PostFields startsAs="approver" />
    </FormButton>
  );
}

function keysOf(agentIds: string[]): string {
  const agents = new Intl.ListFormat("en").format(new Set(agentIds));
  return `${agentIds.length === 1 ? "an agent key" : `${agentIds.length} agent keys`}, for ${agents}`;
}

function afterRemoval(name: string, { agentKeys }: Removed): Outcome {
  if (agentKeys.length === 0) return { message: `${name} was removed.` };
  const keys = keysOf(agentKeys.map(({ agentId }) => agentId));
  return agentKeys.every(({ revoked }) => revoked)
    ? { message: `${name} was removed. Revoked ${keys}.` }
    : { message: `${name} was removed, and has seen ${keys}. Rotate on the Agents page.`, tone: "warn" };
}

interface Managed {
  person: ShownPerson;
  /** The agent of each working key that they made. */
  keysFor: string[];
}

function RemovePerson({ person: { id, name }, keysFor }: Managed): ReactNode {
  return (
    <FormButton
      label="Remove"
      variant="danger"
      title={`Remove ${name}?`}
      about="Their sessions, passkeys, alerts and open answers end at once. What they did stays on record."
      submit="Remove person"
      method="DELETE"
      path={`/api/people/${id}`}
      initial={{ revokeKeys: true }}
      done={(reply: Removed) => afterRemoval(name, reply)}
    >
      {keysFor.length > 0 && (
        <>
          <p>They made {keysOf(keysFor)}, and may have kept a copy.</p>
          <Checkbox
            name="revokeKeys"
            label="Revoke the keys that they made. An agent cannot pay until it has a new one."
          />
        </>
      )}
    </FormButton>
  );
}

export function ManagePerson({ person, keysFor, mayInvite }: Managed & { mayInvite: boolean }): ReactNode {
  const { id, name, role, limitUsd } = person;
  const path = `/api/people/${id}`;
  return (
    <FormButton
      label="Manage"
      size="sm"
      name={`Manage ${name}`}
      submit="Save"
      method="PATCH"
      path={path}
      initial={{ name, role, limitUsd: limitUsd ?? undefined }}
      toBody={(values: object) => ({ limitUsd: null, ...values })}
      done="Saved."
    >
      <div className="flex gap-2 border-b pb-4">
        {mayInvite && (
          <ActionButton
            label="New link"
            path={`${path}/invitation`}
            confirm={{
              title: `Make a new link for ${name}?`,
              description: "Any earlier link stops now. The passkey made with this one replaces all that they have.",
              action: "Make a link",
            }}
            done={showLink}
          />
        )}
        <RemovePerson person={person} keysFor={keysFor} />
      </div>
      <PostFields startsAs={role} />
    </FormButton>
  );
}

export function ConfirmPerson({ person: { id, name } }: { person: ShownPerson }): ReactNode {
  return (
    <FormButton
      label="Confirm"
      size="sm"
      variant="primary"
      name={`Confirm ${name}`}
      about="Whoever saw their link could have used it. Ask them, in person or by phone, for the check code on their Overview."
      submit="It is them"
      path={`/api/people/${id}/confirm`}
      done={`${name} now counts toward a quorum.`}
    >
      <Field name="checkCode" label="Their check code" placeholder="0000-0000" code required />
    </FormButton>
  );
}
