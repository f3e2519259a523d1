import { Amount, BarChart, Card, EmptyState, formatCount, Meter } from "@/components/ui";
import { formatUsd, type Micros } from "@/lib/core/money/usd";
import { labelOf, type Code } from "@/lib/ladder/codes";
import type { DailySpend } from "@/lib/reports/overview";
import type { ReactNode } from "react";
import type { Share } from "@/lib/reports/sums";

const DAY_LABEL = new Intl.DateTimeFormat("en-US", { month: "short", day: "numeric", timeZone: "UTC" });

interface SpendProps {
  spend: DailySpend;
  /** The allowance spread evenly over its period, if it has one. */
  dailyAllowanceMicros: Micros | undefined;
  tabs: ReactNode;
}

export function Spend({ spend, dailyAllowanceMicros, tabs }: SpendProps): ReactNode {
  return (
    <Card title="Where the money went" description="Paid each day (UTC)" actions={tabs} className="lg:col-span-2">
      {spend.series.length === 0 ? (
        <EmptyState title="Nothing was paid in these days">Each paid payment adds to its day&apos;s bar.</EmptyState>
      ) : (
        <BarChart
          label="Paid each day"
          categories={spend.days.map((day) => DAY_LABEL.format(day))}
          series={spend.series.map(({ key, values }) => ({ name: key ?? "All others", values }))}
          format={(micros) => formatUsd(Math.round(micros)).replace(/\.00$/, "")}
          line={dailyAllowanceMicros ? { label: "Allowance for a day", value: dailyAllowanceMicros } : undefined}
        />
      )}
    </Card>
  );
}

export function Stopped({ reasons }: { reasons: Share[] }): ReactNode {
  const max = Math.max(...reasons.map(({ micros }) => micros));
  return (
    <Card
      title="What Tripwire stopped"
      description="By the rule, check or person that refused it"
      seeAll={reasons.length > 0 ? "/payments?status=blocked" : undefined}
    >
      {reasons.length === 0 ? (
        <EmptyState title="Nothing was stopped">Refused payments are counted here by reason.</EmptyState>
      ) : (
        <ul className="space-y-3">
          {reasons.map(({ key, micros, count }) => (
            <li key={key}>
              <div className="mb-1 flex justify-between gap-3">
                <bdi className="truncate">{labelOf(key as Code)}</bdi>
                <span className="shrink-0 tabular-nums">
                  <span className="text-muted">{formatCount(count)} for </span>
                  <Amount micros={micros} />
                </span>
              </div>
              <Meter label={labelOf(key as Code)} value={micros} max={max} tone="bad" />
            </li>
          ))}
        </ul>
      )}
    </Card>
  );
}
