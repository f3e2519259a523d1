"use client";

import { ActionButton, type Outcome, callApi, createCredential } from "@/components/actions";
import { Field, Form } from "@/components/form";
import { CodeBlock, CopyButton, Mono, openDialog, useDialog } from "@/components/ui";
import { returnPath } from "@/lib/http/pages/return-path";
import type { Invitation } from "@/lib/http/routes/passkeys";
import type { PublicKeyCredentialCreationOptionsJSON as CreationOptions } from "@simplewebauthn/browser";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";

/** Has the browser make a passkey for the invitation, and enrols it. */
function enrolAt(
  path: "/api/passkeys" | "/api/join",
  invitation: string,
): (values: { name?: string }) => Promise<void> {
  return async ({ name = "My device" }) => {
    const options = await callApi<CreationOptions>({ path: `${path}/options`, body: { invitation } });
    await callApi({ path, body: { invitation, name, credential: await createCredential(options) } });
  };
}

function PasskeyName({ label = "Name" }: { label?: string }): ReactNode {
  const hint = "The ledger records it beside all that this passkey confirms.";
  return <Field name="name" label={label} hint={hint} placeholder="My device" maxLength={60} />;
}

export function EnrolForm({ invitation }: { invitation: string }): ReactNode {
  const inDialog = useDialog() !== undefined;
  function done(): Outcome {
    const next = new URLSearchParams(location.search).get("next");
    // A page that was opened by an invitation leaves it behind, since it works once.
    const here = inDialog ? undefined : "/passkeys";
    return { message: "Passkey added. Approvals now need it.", goTo: next ? returnPath(next) : here };
  }
  return (
    <Form submit="Create on this device" send={enrolAt("/api/passkeys", invitation)} done={done}>
      <PasskeyName />
    </Form>
  );
}

export function JoinForm({ invitation }: { invitation: string }): ReactNode {
  return (
    <Form submit="Create my passkey" send={enrolAt("/api/join", invitation)} done={() => ({ load: "/" })}>
      <PasskeyName label="Name of this device" />
    </Form>
  );
}

function OtherDevice({ url }: { url: string }): ReactNode {
  return (
    <div className="space-y-2 border-t pt-4">
      <h3 className="font-medium">On another device</h3>
      {url.startsWith("https:") ? (
        <>
          <p className="text-muted">Open this link there. It works once, for ten minutes.</p>
          <CodeBlock>{url}</CodeBlock>
          <CopyButton text={url} label="Copy link" />
        </>
      ) : (
        <p className="text-muted">
          A phone cannot reach localhost. Set <Mono>PUBLIC_URL</Mono> to an https address, and a link for it shows here.
        </p>
      )}
    </div>
  );
}

function offer({ invitation, url }: Invitation): void {
  const content = (
    <>
      <EnrolForm invitation={invitation} />
      <OtherDevice url={url} />
    </>
  );
  openDialog({ title: "Add a passkey", content });
}

export function AddPasskey({ first }: { first: boolean }): ReactNode {
  return (
    <ActionButton
      label="Add a passkey"
      icon={<Plus aria-hidden />}
      size="sm"
      variant={first ? "primary" : "secondary"}
      path="/api/passkeys/invitations"
      done={offer}
    />
  );
}
