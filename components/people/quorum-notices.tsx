import { Mono, Notice } from "@/components/ui";
import { shortfalls } from "@/lib/approvals/quorum";
import { requirePage } from "@/lib/http/pages/guard";
import { VIEWER } from "@/lib/identity/principal";
import { requireMember } from "@/lib/identity/team";
import type { Policy } from "@/lib/ladder/policy";
import type { ReactNode } from "react";

/** About the policy in force, or a `draft` of one. */
export async function TooFewPeople({ draft }: { draft?: Policy }): Promise<ReactNode> {
  const { db, rules, config } = (await requirePage("viewer")).runtime;
  const lacking = await shortfalls(db.read, (draft ?? (await rules.read(db.read)).policy).approvals);
  if (lacking.length === 0) return null;
  const recovery = (
    <>
      On the server, run <Mono>tripwire people invite</Mono>, <Mono>confirm</Mono> or <Mono>lift-quorum</Mono>.
    </>
  );
  const fix = draft
    ? "Invite people first: afterwards, adding one takes the quorum or the server's command line."
    : recovery;
  return (
    <Notice tone="warn" title="Too few people to meet the quorum">
      {lacking.join(" ")}{" "}
      {config.ownerToken ? (
        <>Each needs a confirmed passkey and a high enough limit. {fix}</>
      ) : (
        "The open demo has only one person."
      )}
    </Notice>
  );
}

export async function AwaitingConfirmation(): Promise<ReactNode> {
  const { runtime, caller } = await requirePage("viewer");
  const you = caller.id === VIEWER.id ? undefined : await requireMember(runtime, runtime.db.read, caller.id);
  if (!you?.unconfirmed || !you.checkCode) return null;
  return (
    <Notice tone="warn" title="The others must confirm that this is you">
      Read them your check code, <Mono>{you.checkCode}</Mono>. Until they have, your answer counts toward no quorum.
    </Notice>
  );
}
