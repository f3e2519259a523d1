import { ROLE_POWERS } from "@/components/people/roles";
import { Entrance } from "@/components/shell/logo";
import { Notice, TextLink } from "@/components/ui";
import { isTripwireError } from "@/lib/core/errors";
import { formatUsd } from "@/lib/core/money/usd";
import { currentVisit, type PageProps, readQuery } from "@/lib/http/pages/guard";
import { type OpenInvitation, requireInvitation } from "@/lib/identity/invitations";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { JoinForm } from "@/components/passkeys/add-passkey";

export const metadata: Metadata = { title: "Join", referrer: "no-referrer" };

function Welcome({ person: { name, role, limitMicros } }: OpenInvitation): ReactNode {
  return (
    <>
      <h1 className="text-xl font-semibold tracking-tight wrap-anywhere">
        Welcome, <bdi>{name}</bdi>
      </h1>
      <p className="text-muted">
        Your role is {role}. {ROLE_POWERS[role]}{" "}
        {limitMicros !== null && `Your limit is ${formatUsd(limitMicros)} a payment. `}
        You will sign in with a passkey alone.
      </p>
    </>
  );
}

/** Looking uses nothing up, so a mail scanner that follows the link does no harm. */
export default async function JoinPage({ searchParams }: PageProps): Promise<ReactNode> {
  const [{ runtime }, { invitation = "" }] = await Promise.all([currentVisit(), readQuery(searchParams)]);
  const found = await requireInvitation(runtime, runtime.db.read, invitation).catch((error: unknown) => {
    if (isTripwireError(error) && error.code === "forbidden") return error.message;
    throw error;
  });
  return (
    <Entrance>
      {typeof found === "string" ? (
        <>
          <h1 className="text-xl font-semibold tracking-tight">This link does not work</h1>
          <Notice tone="bad">{found}</Notice>
          <TextLink href="/login">Sign in</TextLink>
        </>
      ) : (
        <>
          <Welcome {...found} />
          <JoinForm invitation={invitation} />
        </>
      )}
    </Entrance>
  );
}
