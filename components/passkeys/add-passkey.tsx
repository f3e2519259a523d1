"use client";

import type { PublicKeyCredentialCreationOptionsJSON as CreationOptions } from "@simplewebauthn/browser";
import { Fingerprint, Plus } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { CodeBlock, Mono } from "@/components/ui/code";
import { CopyButton } from "@/components/ui/copy-button";
import { Dialog } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { useAction } from "@/components/ui/use-action";
import type { Invitation } from "@/lib/http/routes/passkeys";
import { createCredential } from "./ceremony";

function EnrolForm({ invitation, onEnrolled }: { invitation: string; onEnrolled(): void }): ReactNode {
  const [name, setName] = useState("");
  const { run, pending, error } = useAction();
  async function enrol(): Promise<void> {
    const options = await callApi<CreationOptions>("POST", "/api/passkeys/options", { invitation });
    const credential = await createCredential(options);
    await callApi("POST", "/api/passkeys", { invitation, name: name.trim() || "My device", credential });
    toast("Passkey added. Approvals now need it.");
    onEnrolled();
  }
  return (
    <form
      className="max-w-lg space-y-3"
      onSubmit={(event) => {
        event.preventDefault();
        void run(enrol);
      }}
    >
      <Field label="Name" hint="The ledger records it beside all that this passkey confirms.">
        <Input value={name} onChange={(event) => setName(event.target.value)} maxLength={60} placeholder="My device" />
      </Field>
      {error && <Notice tone="bad">{error}</Notice>}
      <Button type="submit" variant="primary" pending={pending}>
        <Fingerprint aria-hidden /> Create on this device
      </Button>
    </form>
  );
}

function OtherDevice({ url }: { url: string }): ReactNode {
  return (
    <div className="space-y-2 border-t pt-4">
      <h3 className="font-medium">On another device</h3>
      {url.startsWith("https:") ? (
        <>
          <p className="text-muted">Open this link there and sign in. It works once, for ten minutes.</p>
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

export function AddPasskey({ first }: { first: boolean }): ReactNode {
  const [invited, setInvited] = useState<Invitation>();
  const { run, pending } = useAction((message) => toast(message, "bad"));
  const start = async (): Promise<void> => setInvited(await callApi<Invitation>("POST", "/api/passkeys/invitations"));
  const close = (): void => setInvited(undefined);
  return (
    <>
      <Button size="sm" variant={first ? "primary" : "secondary"} pending={pending} onClick={() => run(start)}>
        <Plus aria-hidden /> Add a passkey
      </Button>
      <Dialog open={invited !== undefined} onClose={close} title="Add a passkey">
        {invited && <EnrolForm invitation={invited.invitation} onEnrolled={close} />}
        {invited && <OtherDevice url={invited.url} />}
      </Dialog>
    </>
  );
}

export function AcceptInvitation({ invitation }: { invitation: string }): ReactNode {
  const router = useRouter();
  return <EnrolForm invitation={invitation} onEnrolled={() => router.replace("/passkeys")} />;
}
