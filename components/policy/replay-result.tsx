import type { ReactNode } from "react";
import { TIER_LABELS } from "@/components/receipt/tier-labels";
import { BarChart, Card, MockLabel, Notice, Stat, Stats, Table, formatCount, formatPercent } from "@/components/ui";
import { formatUsd, usd } from "@/lib/core/money/usd";
import type { EverydayRun } from "@/lib/demo/replay/everyday";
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
        payments, and the simulated owner reads each payment’s label, so is never wrong. This measures the ladder, not
        the models.
      </p>
      <Stats>
        <Stat
          label="Bad payments sent to you"
          value={`${learning.badByRung[3]?.reached} of ${badPayments}`}
          hint={`${learning.badPaid} paid without asking`}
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
      <Card
        flush
        title="What each rung does with the bad payments"
        description="With calibration. What the owner stops depends on a real owner seeing the trick."
      >
        <Table
          label="Bad payments, by rung"
          rows={learning.badByRung}
          rowKey={({ tier }) => String(tier)}
          columns={[
            { header: "Rung", cell: ({ tier }) => TIER_LABELS[tier] },
            { header: "Reached", align: "right", cell: ({ reached }) => reached },
            { header: "Flagged", align: "right", cell: ({ flagged }) => flagged },
            { header: "Stopped", align: "right", cell: ({ stopped }) => stopped },
          ]}
        />
      </Card>
      <Card flush title="Bad payments not paid" description="One of each kind a week. The owner’s declines count.">
        <Table
          label="Bad payments not paid, by kind"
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

export function EverydayResult({ run }: { run: EverydayRun }): ReactNode {
  const causes = Object.entries(run.causes).map(([code, count]) => `${labelOf(code as Code)} (${count})`);
  return (
    <Card
      title="An ordinary week"
      description={`${formatCount(run.payments)} small made-up purchases from new vendors, all good, with mock checks.`}
    >
      <div className="space-y-3">
        <Stats>
          <Stat label="Questions per 1,000" value={formatCount(run.questionsPer1000)} />
          <Stat label="Paid" value={formatCount(run.paid)} hint={`${cents(run.spentUsd)} in all`} />
          <Stat label="Checks at live prices" value={cents(run.costUsd)} />
        </Stats>
        {causes.length > 0 && <p className="note">Asked or blocked for: {causes.join(", ")}.</p>}
      </div>
    </Card>
  );
}
