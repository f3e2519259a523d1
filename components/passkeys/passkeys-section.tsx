import { DeleteButton } from "@/components/actions";
import {
  Card,
  EmptyState,
  LinkButton,
  Mono,
  Notice,
  Table,
  Time,
  actionsColumn,
  hrefWith,
  type Column,
} from "@/components/ui";
import { requirePage } from "@/lib/http/pages/guard";
import { allowsPasskeys, passkeyOrigin } from "@/lib/identity/passkey-origin";
import { hasPasskey, listPasskeys, type Passkey } from "@/lib/identity/passkeys";
import { OWNER, VIEWER } from "@/lib/identity/principal";
import { Fingerprint } from "lucide-react";
import type { ReactNode } from "react";
import { AddPasskey } from "./add-passkey";

function RemovePasskey({ passkey, last }: { passkey: Passkey; last: boolean }): ReactNode {
  // Only the first owner has another way in.
  if (last && passkey.personId !== null) return null;
  const description = last
    ? "It is the last one. Without it, the owner token alone can approve payments and loosen the policy."
    : "It will no longer confirm anything. Your other passkeys keep working.";
  return (
    <DeleteButton
      label="Remove"
      path={`/api/passkeys/${passkey.id}`}
      confirm={{ title: `Remove ${passkey.name}?`, description, action: "Remove passkey" }}
      done="Passkey removed."
    />
  );
}

const COLUMNS: Column<Passkey>[] = [
  {
    header: "Name",
    grow: true,
    cell: ({ name, origin }) => (
      <>
        <bdi className="block truncate font-medium">{name}</bdi>
        <span className="block truncate text-xs text-muted">Works at {new URL(origin).hostname}</span>
      </>
    ),
  },
  { header: "Added", from: "sm", align: "right", cell: ({ createdAt }) => <Time at={createdAt} /> },
  {
    header: "Last used",
    align: "right",
    cell: ({ lastUsedAt }) => (lastUsedAt ? <Time at={lastUsedAt} /> : "Never"),
  },
];

function WrongAddress({ usable, next }: { usable: string; next?: string }): ReactNode {
  return (
    <div className="border-b p-4 sm:px-5">
      <Notice
        tone="warn"
        title="Passkeys do not work at this address"
        actions={
          <LinkButton size="sm" target="_self" href={usable + hrefWith("/passkeys", { next })}>
            Open {new URL(usable).host}
          </LinkButton>
        }
      >
        Browsers refuse them on an IP address, and over plain http anywhere but localhost.
      </Notice>
    </div>
  );
}

/** Shows nothing to the viewer token. */
export async function PasskeysSection({ next }: { next?: string }): Promise<ReactNode> {
  const { runtime, caller, origin } = await requirePage("viewer");
  if (caller.id === VIEWER.id) return null;
  const passkeys = await listPasskeys(runtime.db.read, caller.id);
  const usableHere = allowsPasskeys(origin);
  return (
    <Card
      flush
      id="passkeys"
      title="Your passkeys"
      description="Once you have one, all that loosens control needs it. Declining and halting never do."
      actions={usableHere && <AddPasskey first={passkeys.length === 0} />}
    >
      {!usableHere && <WrongAddress usable={passkeyOrigin(runtime.config, origin)} next={next} />}
      <Table
        label="Passkeys"
        columns={[
          ...COLUMNS,
          actionsColumn((key: Passkey) => <RemovePasskey passkey={key} last={passkeys.length === 1} />),
        ]}
        rows={passkeys}
        rowKey={({ id }) => id}
        empty={
          <EmptyState icon={Fingerprint} title="No passkey yet">
            Until you add one, anyone with the owner token can approve payments, loosen the policy and issue keys.
          </EmptyState>
        }
      />
      {passkeys.length > 0 && (
        <p className="border-t gutter py-3 text-xs text-muted">
          Lost every one?{" "}
          {caller.id === OWNER.id ? (
            <>
              Run <Mono>tripwire passkeys reset</Mono> on the server.
            </>
          ) : (
            "Ask an owner for a new invitation."
          )}
        </p>
      )}
    </Card>
  );
}

/** Urges the owner to enrol. The open demo has no token to steal, so it is left in peace. `next` is where to return. */
export async function EnrolBanner({ next }: { next?: string }): Promise<ReactNode> {
  const { runtime, caller } = await requirePage("viewer");
  if (caller.id !== OWNER.id || !runtime.config.ownerToken || (await hasPasskey(runtime.db.read, OWNER.id)))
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
