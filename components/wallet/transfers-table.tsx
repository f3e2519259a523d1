import { ExternalLink } from "lucide-react";
import type { ReactNode } from "react";
import { ActionButton } from "@/components/actions";
import { Amount, Badge, type BadgeLook, type Column, EmptyState, Table, TextLink, Time } from "@/components/ui";
import { explorerUrl } from "@/lib/core/explorers";
import { formatUsd } from "@/lib/core/money/usd";
import type { TransferView } from "@/lib/reports/wallet";

const LOOKS: Record<TransferView["kind"], BadgeLook> = {
  payment: { label: "Payment" },
  fee: { label: "Network fee" },
  deposit: { label: "Deposit", tone: "good" },
  refund: { label: "Refund", tone: "good" },
  own: { label: "Your own" },
  earlier: { label: "Earlier", title: "It left before Tripwire watched the wallet." },
  unmatched: { label: "Matching", title: "It waits for a payment to be looked up." },
  unexplained: { label: "No receipt", tone: "bad" },
  difference: { label: "Difference", tone: "warn" },
};

const STATES: Record<TransferView["state"], string> = {
  recent: "Not final yet",
  final: "Final",
  undone: "Undone by the chain",
};

function Party({ transfer: { paymentId, payee, counterparty } }: { transfer: TransferView }): ReactNode {
  if (paymentId && payee) return <TextLink href={`/r/${paymentId}`}>{payee}</TextLink>;
  return counterparty ? <span className="font-mono text-xs">{counterparty}</span> : "No transfer accounts for it";
}

function Explorer({ transfer: { network, txHash } }: { transfer: TransferView }): ReactNode {
  const href = explorerUrl(network, "tx", txHash ?? undefined);
  return (
    href && (
      <a
        href={href}
        target="_blank"
        rel="noreferrer"
        className="grid tap place-content-center text-muted hover:text-ink"
      >
        <ExternalLink className="size-4" aria-hidden />
        <span className="sr-only">See it on the block explorer</span>
      </a>
    )
  );
}

const COLUMNS: Column<TransferView>[] = [
  {
    header: "Transfer",
    grow: true,
    cell: (transfer) => (
      <>
        <div className="truncate">
          <Badge {...LOOKS[transfer.kind]} /> <Party transfer={transfer} />
        </div>
        <div className="mt-0.5 text-xs text-muted">
          <Time at={transfer.at} />
          {transfer.txHash && ` · ${STATES[transfer.state]}`}
        </div>
      </>
    ),
  },
  {
    header: "Amount",
    align: "right",
    cell: ({ micros, state }) => <Amount micros={micros} className={state === "undone" ? "line-through" : undefined} />,
  },
  { header: "Explorer", quietHeader: true, cell: (transfer) => <Explorer transfer={transfer} /> },
];

export function TransfersTable({ transfers }: { transfers: TransferView[] }): ReactNode {
  const empty = (
    <EmptyState title="No transfers yet">Those made since Tripwire first read the wallet appear here.</EmptyState>
  );
  return <Table label="Transfers" columns={COLUMNS} rows={transfers} rowKey={({ seq }) => seq} empty={empty} />;
}

/** Each shows its whole address, since a lookalike differs only in the middle. */
export function UnexplainedList({ transfers, canAct }: { transfers: TransferView[]; canAct: boolean }): ReactNode {
  return (
    <ul className="divide-y">
      {transfers.map((transfer) => (
        <li key={transfer.seq} className="flex flex-wrap items-center gap-x-4 gap-y-2 gutter py-3">
          <div className="min-w-0 grow basis-64">
            <p>
              <Amount micros={transfer.micros} className="font-semibold" /> <Badge {...LOOKS[transfer.kind]} />{" "}
              <Time at={transfer.at} className="text-muted" />
            </p>
            <p className="mt-0.5 wrap-anywhere">
              <Party transfer={transfer} />
            </p>
          </div>
          <Explorer transfer={transfer} />
          {canAct && (
            <ActionButton
              label="This was mine"
              size="sm"
              path={`/api/wallet/transfers/${transfer.seq}/own`}
              done="Marked as your own."
              confirm={{
                title: `Did you move ${formatUsd(Math.abs(transfer.micros))} yourself?`,
                description: "It goes into the books as your own. If Tripwire is halted, it stays so until you resume.",
                action: "It was mine",
              }}
            />
          )}
        </li>
      ))}
    </ul>
  );
}
