import { BellOff, CirclePause, Landmark, Mail, TriangleAlert, Wallet } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/actions";
import { offersOn } from "@/components/receipt/powers";
import { StatusBadge } from "@/components/receipt/badges";
import { UnconfirmedActions } from "@/components/receipt/unconfirmed-actions";
import { Amount, Badge, LinkButton, RowLink, Time } from "@/components/ui";
import type { Inbox } from "@/lib/http/pages/inbox";
import { amountOf } from "@/lib/payments/amounts";

interface QueueRowProps {
  href: string;
  title: ReactNode;
  /** Badges that say why it is here. */
  badges: ReactNode;
  actions?: ReactNode;
  children: ReactNode;
}

export function QueueRow({ href, title, badges, actions, children }: QueueRowProps): ReactNode {
  return (
    <div className="relative flex flex-wrap items-center gap-x-6 gap-y-3 gutter py-3 hover:bg-canvas">
      <div className="min-w-0 grow basis-72">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <p className="line-clamp-1 text-[0.9375rem] wrap-anywhere">
            <RowLink href={href}>{title}</RowLink>
          </p>
          {badges}
        </div>
        <p className="mt-1 note wrap-anywhere">{children}</p>
      </div>
      {actions && <div className="relative z-10 max-sm:w-full">{actions}</div>}
    </div>
  );
}

interface RowProps<Kind extends keyof Inbox> {
  item: Inbox[Kind] extends (infer Item)[] ? Item : never;
  isOwner?: boolean;
}

/** For what is answered on a page of its own, beside its evidence. */
function leadsTo(href: string, label: string): Pick<QueueRowProps, "href" | "actions"> {
  const actions = (
    <LinkButton size="sm" href={href}>
      {label}
    </LinkButton>
  );
  return { href, actions };
}

export function UnconfirmedRow({ item: payment, isOwner }: RowProps<"unconfirmed">): ReactNode {
  const { id, intent, createdAt } = payment;
  return (
    <QueueRow
      href={`/r/${id}`}
      title={
        <>
          <Amount micros={amountOf(payment)} /> to <bdi>{intent.payeeName}</bdi>
        </>
      }
      badges={<StatusBadge status="payment_unknown" />}
      actions={isOwner && <UnconfirmedActions id={id} offers={offersOn(payment)} />}
    >
      <bdi>{intent.payee}</bdi> · <Time at={createdAt} format="relative" /> · counted until it is known
    </QueueRow>
  );
}

export function PayoutRow({ item }: RowProps<"payouts">): ReactNode {
  const { kind, href, amount, supplierName, reference, why } = item;
  const isMail = kind === "mail";
  return (
    <QueueRow
      {...leadsTo(href, isMail ? "Read" : "Review")}
      title={
        <>
          {amount} to <bdi>{supplierName}</bdi>
        </>
      }
      badges={<Badge label={isMail ? "Mail" : "Payout"} tone="accent" icon={isMail ? Mail : Landmark} />}
    >
      Invoice <bdi>{reference}</bdi> · <bdi>{why}</bdi>
    </QueueRow>
  );
}

export function PausedRow({ item: { agentId, pauseReason }, isOwner }: RowProps<"pausedAgents">): ReactNode {
  const path = `/api/agents/${encodeURIComponent(agentId)}/unpause`;
  return (
    <QueueRow
      href="/agents"
      title={<bdi>{agentId}</bdi>}
      badges={<Badge label="Agent paused" tone="warn" icon={CirclePause} />}
      actions={
        isOwner && <ActionButton label="Unpause" size="sm" path={path} done={`${agentId} is no longer paused.`} />
      }
    >
      {pauseReason}
    </QueueRow>
  );
}

export function UnexplainedRow({ item: { micros, at } }: RowProps<"unexplained">): ReactNode {
  return (
    <QueueRow
      {...leadsTo("/wallet", "See the wallet")}
      title={
        <>
          <Amount micros={Math.abs(micros)} /> moved without a receipt
        </>
      }
      badges={<Badge label="Unexplained" tone="bad" icon={TriangleAlert} />}
    >
      <Time at={at} format="relative" /> · if none of you moved it, someone may have the key
    </QueueRow>
  );
}

export function LowFundsRow({ item: { asset, networkName, balanceMicros } }: RowProps<"lowAccounts">): ReactNode {
  return (
    <QueueRow
      {...leadsTo("/wallet", "Add funds")}
      title={`${asset} on ${networkName}`}
      badges={<Badge label="Low funds" tone="warn" icon={Wallet} />}
    >
      {balanceMicros === null ? (
        "It was low when it was last read"
      ) : (
        <>
          <Amount micros={balanceMicros} /> left
        </>
      )}
    </QueueRow>
  );
}

export function FailingAlertsRow({ item: { label, lastError } }: RowProps<"failingChannels">): ReactNode {
  return (
    <QueueRow
      {...leadsTo("/settings#alerts", "Open Settings")}
      title={<bdi>{label}</bdi>}
      badges={<Badge label="Alerts are not arriving" tone="warn" icon={BellOff} />}
    >
      {lastError}
    </QueueRow>
  );
}
