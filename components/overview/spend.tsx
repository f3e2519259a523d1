import { BarChart, Card, EmptyState } from "@/components/ui";
import { formatUsd, type Micros } from "@/lib/core/money/usd";
import type { DailySpend } from "@/lib/reports/overview";
import type { ReactNode } from "react";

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
