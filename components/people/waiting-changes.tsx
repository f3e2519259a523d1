import { Actor } from "@/components/people/actor";
import { ActionButton } from "@/components/actions";
import { Card, Countdown, SteadyList } from "@/components/ui";
import type { Proposal } from "@/lib/approvals/proposals";
import { namesOf, whoCanApprove } from "@/lib/approvals/quorum";
import { isoTime } from "@/lib/core/time";
import { waitingChanges } from "@/lib/http/changes/submit";
import { requirePage } from "@/lib/http/pages/guard";
import { actsAs } from "@/lib/identity/principal";
import type { ReactNode } from "react";

export async function WaitingChange({ proposal }: { proposal: Proposal }): Promise<ReactNode> {
  const { runtime, caller } = await requirePage("viewer");
  const { id, summary, answers, change, expiresAt } = proposal;
  const [title, ...details] = summary.split("\n");
  const able = await whoCanApprove(runtime.db.read, change.quorum);
  const mayApprove =
    able.some((person) => person.id === caller.id) && !answers.some(({ personId }) => personId === caller.id);
  return (
    <div className="flex flex-wrap items-center gap-x-6 gap-y-3 gutter py-3">
      <div className="min-w-0 grow basis-72 space-y-1 wrap-anywhere">
        <p className="font-medium">{title}</p>
        {details.map((line, index) => (
          <p key={index} className="text-small">
            {line}
          </p>
        ))}
        <p className="text-xs text-muted">
          Asked by <Actor id={change.proposedBy} /> · {answers.length} of {change.quorum.count} approvals
          {answers.length > 0 && <bdi> ({namesOf(answers)})</bdi>} · <Countdown until={isoTime(expiresAt)} />
        </p>
      </div>
      <div className="flex gap-2">
        {actsAs(caller, "operator") && (
          <ActionButton label="Decline" path={`/api/proposals/${id}/decline`} done="Declined. Nothing changed." />
        )}
        {mayApprove && (
          <ActionButton
            label="Approve"
            variant="primary"
            path={`/api/proposals/${id}/approve`}
            done="Approved. The change is made."
          />
        )}
      </div>
    </div>
  );
}

/** Nothing, unless a change waits for a quorum. */
export async function WaitingChanges(): Promise<ReactNode> {
  const { runtime } = await requirePage("viewer");
  const proposals = await waitingChanges(runtime);
  if (proposals.length === 0) return null;
  return (
    <Card title="Changes that wait for a quorum" flush className="border-accent/40">
      <SteadyList
        rows={proposals.map((proposal) => ({ key: proposal.id, content: <WaitingChange proposal={proposal} /> }))}
      />
    </Card>
  );
}
