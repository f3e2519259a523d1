import { CircleCheck, CirclePause } from "lucide-react";
import Link from "next/link";
import type { ReactNode } from "react";
import { UnconfirmedActions } from "@/components/receipt/unconfirmed-actions";
import { ActionButton } from "@/components/ui/action-button";
import { Amount } from "@/components/ui/amount";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { StatusBadge } from "@/components/ui/status-badge";
import { Time } from "@/components/ui/time";
import type { NeedsYou as Queue } from "@/lib/reports/needs-you";
import { ApprovalRow } from "./approval-row";
import { PayoutRow } from "./payout-row";
import { QueueRow } from "./queue-row";

const APPROVALS_SHOWN = 6;

function More({ href, children }: { href: string; children: ReactNode }): ReactNode {
  return (
    <li className="px-4 py-2.5 sm:px-5">
      <Link href={href} className="link">
        {children}
      </Link>
    </li>
  );
}

export function NeedsYou({ queue, canAct }: { queue: Queue; canAct: boolean }): ReactNode {
  const { approvals, unconfirmed, pausedAgents, payouts } = queue;
  if (approvals.length + unconfirmed.length + pausedAgents.length + payouts.length === 0) {
    return (
      <section aria-label="Needs you" className="flex items-center gap-2.5 rounded-xl border px-4 py-3 sm:px-5">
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
          <ApprovalRow key={group[0].id} group={group} canAct={canAct} />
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
                  size="sm"
                  path={`/api/agents/${encodeURIComponent(agentId)}/unpause`}
                  done={`${agentId} can pay again.`}
                >
                  Unpause
                </ActionButton>
              )
            }
          >
            <Badge tone="warn" icon={CirclePause}>
              Agent paused
            </Badge>
          </QueueRow>
        ))}
      </ul>
    </Card>
  );
}
