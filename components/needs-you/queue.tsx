import { CircleCheck } from "lucide-react";
import type { ReactNode } from "react";
import { WaitingChange } from "@/components/people/waiting-changes";
import { Card, SteadyList, type SteadyRow, TextLink } from "@/components/ui";
import { type Inbox, readInbox } from "@/lib/http/pages/inbox";
import { actsAs, type Person } from "@/lib/identity/principal";
import { approvalTerms } from "@/lib/payments/actions";
import { requirePage } from "@/lib/http/pages/guard";
import { ApprovalRow } from "./approval-row";
import { FailingAlertsRow, LowFundsRow, PausedRow, PayoutRow, UnconfirmedRow, UnexplainedRow } from "./rows";

const APPROVALS_SHOWN = 25;

const row = (key: string, content: ReactNode): SteadyRow => ({ key, content });

function more(isCut: boolean, href: string, label: string): SteadyRow[] {
  const link = (
    <TextLink href={href} className="flex tap items-center gutter py-2.5 link">
      {label}
    </TextLink>
  );
  return isCut ? [row(href, link)] : [];
}

/** A key that may be stolen comes first, then what expires, then what can wait. */
function rowsOf(inbox: Inbox, caller: Person): SteadyRow[] {
  const isOwner = caller.role === "owner";
  const { approvals, moreApprovals, moreUnconfirmed, morePayouts } = inbox;
  return [
    ...inbox.unexplained.map((item) => row(`transfer ${item.seq}`, <UnexplainedRow item={item} />)),
    ...approvals
      .slice(0, APPROVALS_SHOWN)
      .map((group) => row(approvalTerms(group[0]), <ApprovalRow group={group} caller={caller} />)),
    ...more(
      moreApprovals || approvals.length > APPROVALS_SHOWN,
      "/payments?status=pending_human",
      "See every payment that waits",
    ),
    ...inbox.changes.map((proposal) => row(proposal.id, <WaitingChange proposal={proposal} />)),
    ...inbox.payouts.map((item) => row(item.id, <PayoutRow item={item} />)),
    ...more(morePayouts, "/payouts", "See every payout that waits"),
    ...inbox.lowAccounts.map((item) => row(`${item.network} ${item.token}`, <LowFundsRow item={item} />)),
    ...inbox.unconfirmed.map((item) => row(item.id, <UnconfirmedRow item={item} isOwner={isOwner} />)),
    ...more(moreUnconfirmed, "/payments?status=payment_unknown", "See every unconfirmed payment"),
    ...inbox.pausedAgents.map((item) => row(`agent ${item.agentId}`, <PausedRow item={item} isOwner={isOwner} />)),
    ...inbox.failingChannels.map((item) => row(`channel ${item.id}`, <FailingAlertsRow item={item} />)),
  ];
}

/** The inbox, or with `first` only the top of it. */
export async function NeedsYou({ first }: { first?: number }): Promise<ReactNode> {
  const { runtime, caller } = await requirePage("viewer");
  const rows = rowsOf(await readInbox(runtime, caller), caller);
  const canAct = actsAs(caller, "operator");
  const empty = (
    <p className="flex items-center gap-2.5 gutter py-4 text-muted">
      <CircleCheck className="size-4 shrink-0 text-good" aria-hidden /> Nothing is waiting.
    </p>
  );
  return (
    <Card
      title={canAct ? "Needs you" : "Waiting for others"}
      seeAll={first === undefined ? undefined : "/inbox"}
      flush
      className={canAct && rows.length > 0 ? "border-accent/40" : undefined}
    >
      <SteadyList rows={rows.slice(0, first)} empty={empty} />
    </Card>
  );
}
