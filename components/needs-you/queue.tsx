import { ActionButton } from "@/components/actions";
import { StatusBadge } from "@/components/receipt/status-badge";
import { UnconfirmedActions } from "@/components/receipt/unconfirmed-actions";
import { Amount, Badge, Card, TextLink, Time } from "@/components/ui";
import type { Person } from "@/lib/identity/principal";
import type { NeedsYou as Queue } from "@/lib/reports/needs-you";
import { CircleCheck, CirclePause } from "lucide-react";
import type { ReactNode } from "react";
import { ApprovalRow } from "./approval-row";
import { PayoutRow } from "./payout-row";
import { QueueRow } from "./queue-row";

const APPROVALS_SHOWN = 6;

function More({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <li className="gutter py-2.5">
      <TextLink href={href}>{children}</TextLink>
    </li>
  );
}

export function NeedsYou({ queue, caller }: { queue: Queue; caller: Person }): ReactNode {
  const canAct = caller.role === "owner";
  const { approvals, unconfirmed, pausedAgents, payouts } = queue;
  if (approvals.length + unconfirmed.length + pausedAgents.length + payouts.length === 0) {
    return (
      <section aria-label="Needs you" className="flex items-center gap-2.5 rounded-xl border gutter py-3">
        <CircleCheck className="size-4 shrink-0 text-good" aria-hidden />
        <p>
          <span className="font-medium">Nothing needs you.</span>{" "}
          <span className="text-muted">Approvals, unconfirmed payments, payouts and paused agents appear here.</span>
        </p>
      </section>
    );
  }
  return (
    <Card title="Needs you" flush className="border-accent/40">
      <ul className="divide-y">
        {approvals.slice(0, APPROVALS_SHOWN).map((group) => (
          <ApprovalRow key={group[0].id} group={group} caller={caller} />
        ))}
        {(queue.moreApprovals || approvals.length > APPROVALS_SHOWN) && (
          <More href="/payments?status=pending_human">See every payment that waits for you</More>
        )}
        {unconfirmed.map(({ id, intent, countedMicros, createdAt }) => (
          <QueueRow
            key={id}
            href={`/r/${id}`}
            title={
              <>
                <Amount micros={countedMicros} /> to <bdi>{intent.payeeName}</bdi>
              </>
            }
            about={
              <>
                <bdi>{intent.payee}</bdi> · <Time at={createdAt} format="relative" /> · counted until you know
              </>
            }
            actions={canAct && <UnconfirmedActions id={id} />}
          >
            <StatusBadge status="payment_unknown" />
          </QueueRow>
        ))}
        {queue.moreUnconfirmed && (
          <More href="/payments?status=payment_unknown">Resolve all unconfirmed payments together</More>
        )}
        {payouts.map((incident) => (
          <PayoutRow key={incident.id} incident={incident} />
        ))}
        {queue.morePayouts && <More href="/payouts">See every payout that needs you</More>}
        {pausedAgents.map(({ agentId, pauseReason }) => (
          <QueueRow
            key={agentId}
            href="/agents"
            title={<bdi>{agentId}</bdi>}
            about={pauseReason}
            actions={
              canAct && (
                <ActionButton
                  label="Unpause"
                  size="sm"
                  path={`/api/agents/${encodeURIComponent(agentId)}/unpause`}
                  done={`${agentId} can pay again.`}
                />
              )
            }
          >
            <Badge label="Agent paused" tone="warn" icon={CirclePause} />
          </QueueRow>
        ))}
      </ul>
    </Card>
  );
}
