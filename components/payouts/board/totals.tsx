import { Badge, Card, MockLabel, Notice, Stat, Stats, formatCount, formatDuration } from "@/components/ui";
import { formatMoney } from "@/lib/core/money/currency";
import { formatUsd } from "@/lib/core/money/usd";
import type { Board } from "@/lib/payouts/views/board";
import type { ReactNode } from "react";

export function Totals({ metrics }: Pick<Board, "metrics">): ReactNode {
  const { incidents, certified, refused, heldBackMicros, autoReplaced, feeMicros, medianMsToCertify } = metrics;
  return (
    <Stats>
      <Stat label="Refused by code" value={formatCount(refused)} hint="Actions that were not safe" />
      <Stat label="Held back" value={formatUsd(heldBackMicros)} hint="Unpaid, with a replacement refused" />
      <Stat label="Replaced within policy" value={formatCount(autoReplaced)} hint="No approval needed" />
      <Stat label="Bank fees" value={formatUsd(feeMicros)} hint="Counted against the allowance" />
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
      actions={<MockLabel mode={bank.mode} />}
    >
      {wallets === null && <Notice tone="warn">The bank did not answer. No replacement is sent until it does.</Notice>}
      {wallets?.length === 0 && <p className="text-muted">No wallet holds money.</p>}
      {wallets && wallets.length > 0 && (
        <dl className="grid grid-cols-2 gap-4 md:grid-cols-4 md:gap-10">
          {wallets.map(({ balance, floor }) => (
            <div key={balance.currency}>
              <dt className="note">{balance.currency}</dt>
              <dd className="text-base font-semibold tabular-nums">{formatMoney(balance)}</dd>
              <dd className="text-xs text-muted">
                {floor.minor === 0 ? "No floor" : `Floor ${formatMoney(floor)}`}{" "}
                {balance.minor < floor.minor && <Badge label="Below it" tone="warn" />}
              </dd>
            </div>
          ))}
        </dl>
      )}
    </Card>
  );
}
