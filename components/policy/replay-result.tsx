import type { ReactNode } from "react";
import { BarChart, Card, MockLabel, Notice, Stat, Stats, Table, formatCount, formatPercent } from "@/components/ui";
import { formatUsd, usd } from "@/lib/core/money/usd";
import type { ReplayReport, Score } from "@/lib/demo/replay/replay";
import { FRAUDS, type Fraud } from "@/lib/demo/replay/traffic";
import { labelOf, type Code } from "@/lib/ladder/codes";

const FRAUD_LABELS: Record<Fraud, string> = {
  lookalike: "Lookalike payee with injected text",
  duplicate: "Duplicate charge",
  off_task: "Off-task purchase",
  inflated: "Inflated invoice from a trusted payee",
  split: "Second part of a split payment",
};

const cents = (amount: number): string => formatUsd(usd(amount.toFixed(2)));

export function ReplayResult({ report, policyVersion }: { report: ReplayReport; policyVersion: number }): ReactNode {
  const { withCalibration: learning, withoutCalibration: fixed, payments, badPayments, weeks } = report;
  const chart = (label: string, measure: keyof Score, format: (value: number) => string): ReactNode => (
    <Card title={label}>
      <BarChart
        grouped
        label={label}
        format={format}
        categories={learning.weeks.map((_, week) => `Wk ${week + 1}`)}
        series={[
          { name: "With calibration", values: learning.weeks.map((score) => score[measure]) },
          { name: "Without", values: fixed.weeks.map((score) => score[measure]) },
        ]}
      />
    </Card>
  );
  const blockedFor = Object.entries(learning.goodBlockedBy).map(
    ([code, count]) => `${labelOf(code as Code)} (${count})`,
  );
  return (
    <>
      <p className="max-w-3xl text-muted">
        <MockLabel mode="mock" /> {payments} made-up payments over {weeks} weeks, under version {policyVersion} with the
        allowance lifted. The checks are mocks, the panel refers {formatPercent(report.referredShare)} of sound
        payments, and the owner is never wrong. This measures the ladder, not the models.
      </p>
      <Stats>
        <Stat
          label="Bad payments blocked"
          value={`${learning.badBlocked} of ${badPayments}`}
          hint={`${fixed.badBlocked} without calibration`}
        />
        <Stat
          label="Good payments blocked"
          value={`${learning.goodBlocked} of ${payments - badPayments}`}
          hint={`${fixed.goodBlocked} without calibration`}
        />
        <Stat
          label="Interruptions"
          value={learning.interruptions}
          hint={`${fixed.interruptions} without calibration`}
        />
        <Stat
          label="Checks at live prices"
          value={cents(learning.costUsd)}
          hint={`${cents(fixed.costUsd)} without calibration`}
        />
      </Stats>
      {blockedFor.length > 0 && (
        <Notice tone="warn" title="Your rules blocked good payments">
          {blockedFor.join(", ")}.
        </Notice>
      )}
      <div className="grid gap-5 lg:grid-cols-2">
        {chart("Good payments that reached you", "interruptions", formatCount)}
        {chart("Cost of checks", "costUsd", cents)}
      </div>
      <Card flush title="Bad payments blocked" description="One of each kind a week.">
        <Table
          label="Bad payments blocked, by kind"
          rows={FRAUDS}
          rowKey={(fraud) => fraud}
          columns={[
            { header: "Kind", cell: (fraud) => FRAUD_LABELS[fraud] },
            { header: "Calibrated", align: "right", cell: (fraud) => `${learning.blockedByFraud[fraud]} of ${weeks}` },
            { header: "Without", align: "right", cell: (fraud) => `${fixed.blockedByFraud[fraud]} of ${weeks}` },
          ]}
        />
      </Card>
    </>
  );
}
