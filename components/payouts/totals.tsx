import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { Card } from "@/components/ui/card";
import { formatCount, formatDuration } from "@/components/ui/format";
import { Notice } from "@/components/ui/notice";
import { Stat, Stats } from "@/components/ui/stat";
import { formatMoney } from "@/lib/core/money/currency";
import { formatUsd } from "@/lib/core/money/usd";
import type { Board } from "@/lib/payouts/views/board";
import { BankLabel } from "./labels";

export function Totals({ metrics }: Pick<Board, "metrics">): ReactNode {
  const { incidents, certified, refused, heldBackMicros, autoReplaced, medianMsToCertify } = metrics;
  return (
    <Stats>
      <Stat label="Refused by code" value={formatCount(refused)} hint="Actions that were not safe" />
      <Stat label="Held back" value={formatUsd(heldBackMicros)} hint="Invoices whose replacement was refused" />
      <Stat label="Replaced within policy" value={formatCount(autoReplaced)} hint="No approval needed" />
      <Stat
        label="Certified"
        value={`${formatCount(certified)} of ${formatCount(incidents)}`}
        hint={medianMsToCertify !== null && `Median ${formatDuration(medianMsToCertify)} to certify`}
      />
    </Stats>
  );
}

export function Wallets({ wallets, bank }: Pick<Board, "wallets" | "bank">): ReactNode {
  return (
    <Card
      title="Wallets"
      description={`At ${bank.name}, each with its reserve floor.`}
      actions={<BankLabel mode={bank.mode} />}
    >
      {wallets === null && <Notice tone="warn">The bank did not answer. No replacement is sent until it does.</Notice>}
      {wallets?.length === 0 && <p className="text-muted">No wallet holds money.</p>}
      {wallets && wallets.length > 0 && (
        <dl className="grid grid-cols-2 gap-4 md:grid-cols-4 md:gap-10">
          {wallets.map(({ balance, floor }) => (
            <div key={balance.currency}>
              <dt className="text-[0.8125rem] text-muted">{balance.currency}</dt>
              <dd className="text-base font-semibold tabular-nums">{formatMoney(balance)}</dd>
              <dd className="text-xs text-muted">
                {floor.minor === 0 ? "No floor" : `Floor ${formatMoney(floor)}`}{" "}
                {balance.minor < floor.minor && <Badge tone="warn">Below it</Badge>}
              </dd>
            </div>
          ))}
        </dl>
      )}
    </Card>
  );
}
