import { hrefWith, LinkButton, Notice } from "@/components/ui";
import { currentVisit } from "@/lib/http/pages/guard";
import { hasPasskey } from "@/lib/identity/passkeys";
import { OWNER } from "@/lib/identity/principal";
import type { ReactNode } from "react";

/** Urges the owner to enrol. The open demo has no token to steal, so it is left in peace. `next` is where to return. */
export async function EnrolBanner({ next }: { next?: string }): Promise<ReactNode> {
  const { runtime, caller } = await currentVisit();
  if (caller?.id !== OWNER.id || !runtime.config.ownerToken || (await hasPasskey(runtime.db.read, OWNER.id)))
    return null;
  return (
    <Notice
      tone="warn"
      title="Protect approvals with a passkey"
      actions={
        <LinkButton size="sm" href={hrefWith("/passkeys", { next })}>
          Set one up
        </LinkButton>
      }
    >
      For now, anyone who has the owner token can approve a payment.
    </Notice>
  );
}
