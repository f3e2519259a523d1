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
  about: ReactNode;
  actions?: ReactNode;
  /** Badges that say why it is here. */
  children: ReactNode;
}

export function QueueRow({ href, title, about, actions, children }: QueueRowProps): ReactNode {
  return (
    <div className="relative flex flex-wrap items-center gap-x-6 gap-y-3 gutter py-3 hover:bg-canvas">
      <div className="min-w-0 grow basis-72">
        <div className="flex flex-wrap items-center gap-x-3 gap-y-1">
          <p className="line-clamp-1 text-[0.9375rem] wrap-anywhere">
            <RowLink href={href}>{title}</RowLink>
          </p>
          {children}
        </div>
        <p className="mt-1 note wrap-anywhere">{about}</p>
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
function leadsTo(href: string, label: string): { href: string; actions: ReactNode } {
  return {
    href,
    actions: (
      <LinkButton size="sm" href={href}>
        {label}
      </LinkButton>
    ),
  };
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
      about={
        <>
          <bdi>{intent.payee}</bdi> · <Time at={createdAt} format="relative" /> · counted until it is known
        </>
      }
      actions={isOwner && <UnconfirmedActions id={id} offers={offersOn(payment)} />}
    >
      <StatusBadge status="payment_unknown" />
    </QueueRow>
  );
}

export function PayoutRow({
  item: { kind, href, amount, supplierName, reference, why },
}: RowProps<"payouts">): ReactNode {
  return (
    <QueueRow
      {...leadsTo(href, kind === "mail" ? "Read" : "Review")}
      title={
        <>
          {amount} to <bdi>{supplierName}</bdi>
        </>
      }
      about={
        <>
          Invoice <bdi>{reference}</bdi> · <bdi>{why}</bdi>
        </>
      }
    >
      <Badge label={kind === "mail" ? "Mail" : "Payout"} tone="accent" icon={kind === "mail" ? Mail : Landmark} />
    </QueueRow>
  );
}

export function PausedRow({ item: { agentId, pauseReason }, isOwner }: RowProps<"pausedAgents">): ReactNode {
  const path = `/api/agents/${encodeURIComponent(agentId)}/unpause`;
  return (
    <QueueRow
      href="/agents"
      title={<bdi>{agentId}</bdi>}
      about={pauseReason}
      actions={
        isOwner && <ActionButton label="Unpause" size="sm" path={path} done={`${agentId} is no longer paused.`} />
      }
    >
      <Badge label="Agent paused" tone="warn" icon={CirclePause} />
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
      about={
        <>
          <Time at={at} format="relative" /> · if none of you moved it, someone may have the key
        </>
      }
    >
      <Badge label="Unexplained" tone="bad" icon={TriangleAlert} />
    </QueueRow>
  );
}

export function LowFundsRow({ item: { asset, networkName, balanceMicros } }: RowProps<"lowAccounts">): ReactNode {
  return (
    <QueueRow
      {...leadsTo("/wallet", "Add funds")}
      title={`${asset} on ${networkName}`}
      about={
        balanceMicros === null ? (
          "It was low when it was last read"
        ) : (
          <>
            <Amount micros={balanceMicros} /> left
          </>
        )
      }
    >
      <Badge label="Low funds" tone="warn" icon={Wallet} />
    </QueueRow>
  );
}

export function FailingAlertsRow({ item: { label, lastError } }: RowProps<"failingChannels">): ReactNode {
  return (
    <QueueRow {...leadsTo("/settings#alerts", "Open Settings")} title={<bdi>{label}</bdi>} about={lastError}>
      <Badge label="Alerts are not arriving" tone="warn" icon={BellOff} />
    </QueueRow>
  );
}
