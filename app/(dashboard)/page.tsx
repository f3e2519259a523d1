import type { Metadata } from "next";
import Link from "next/link";
import type { ReactNode } from "react";
import { Checklist } from "@/components/overview/checklist";
import { DemoBar } from "@/components/overview/demo-bar";
import { Ladder } from "@/components/overview/ladder";
import { Learned } from "@/components/overview/learned";
import { NeedsYou } from "@/components/overview/needs-you";
import { Spend } from "@/components/overview/spend";
import { Stopped } from "@/components/overview/stopped";
import { Totals } from "@/components/overview/totals";
import { EnrolBanner } from "@/components/passkeys/enrol-banner";
import { PayeesTable } from "@/components/payees/payees-table";
import { PaymentsTable } from "@/components/payments/payments-table";
import { Card } from "@/components/ui/card";
import { EmptyState } from "@/components/ui/empty-state";
import { hrefWith } from "@/components/ui/href";
import { Page } from "@/components/ui/page";
import { readQuery, type SearchParams } from "@/components/ui/query";
import { Tabs } from "@/components/ui/tabs";
import { spanOf } from "@/lib/core/time";
import { demoStatus } from "@/lib/demo/stage";
import { requirePage } from "@/lib/http/pages/guard";
import { readAllowance } from "@/lib/reports/allowance";
import { readFirstSteps } from "@/lib/reports/first-steps";
import { readNeedsYou } from "@/lib/reports/needs-you";
import { lastDays, readDailySpend, readLadder, readPanelRecord } from "@/lib/reports/overview";
import { newlyJudged } from "@/lib/reports/payees";
import { rank, sumOf } from "@/lib/reports/sums";
import { listReceipts } from "@/lib/payments/receipts/search";

export const metadata: Metadata = { title: "Overview" };

const RANGES = [7, 30, 90] as const;
const GROUPINGS = ["agent", "payee"] as const;
const SHOWN = { reasons: 5, payments: 7, payees: 4 };

function SeeAll({ href }: { href: string }): ReactNode {
  return (
    <Link href={href} prefetch={false} className="link">
      See all
    </Link>
  );
}

export default async function OverviewPage({ searchParams }: { searchParams: SearchParams }): Promise<ReactNode> {
  const { runtime, caller } = await requirePage("viewer");
  const query = await readQuery(searchParams);
  const days = RANGES.find((range) => String(range) === query.days) ?? RANGES[0];
  const by = GROUPINGS.find((grouping) => grouping === query.by) ?? GROUPINGS[0];
  const db = runtime.db.read;
  const span = lastDays(days, runtime.clock.now());
  const [queue, allowance, spend, paid, everPaid, checks, stopped, latest, rungs, rules, payees, record, steps] =
    await Promise.all([
      readNeedsYou(db),
      readAllowance(runtime),
      readDailySpend(db, by, span),
      sumOf(db, "agent_day", span),
      sumOf(db, "agent_day", spanOf("ever", 0)),
      sumOf(db, "cost_day", span),
      rank(db, "blocked_day", span, SHOWN.reasons),
      listReceipts(db, { limit: SHOWN.payments }, caller.role),
      readLadder(db),
      runtime.rules.read(db),
      newlyJudged(runtime, SHOWN.payees),
      readPanelRecord(db),
      readFirstSteps(runtime, runtime.config.agentKeys.length),
    ]);
  const canAct = caller.role === "owner";
  const isNew = latest.receipts.length === 0;
  const ranges = RANGES.map((range) => ({
    href: hrefWith("/", { days: range, by: query.by }),
    label: `${range} days`,
    current: range === days,
  }));
  const groupings = GROUPINGS.map((grouping) => ({
    href: hrefWith("/", { days: query.days, by: grouping }),
    label: `By ${grouping}`,
    current: grouping === by,
  }));
  const demo = canAct && !runtime.live ? await demoStatus(runtime) : undefined;
  const checklist = canAct && !runtime.config.publicDemo && <Checklist steps={steps} />;
  return (
    <Page title="Overview" actions={<Tabs label="Period" tabs={ranges} />}>
      {demo && !demo.needsReset && <DemoBar status={demo} />}
      <NeedsYou queue={queue} canAct={canAct} />
      {demo?.needsReset && <DemoBar status={demo} />}
      <EnrolBanner />
      {isNew && checklist}
      <Totals allowance={allowance} days={days} paid={paid} stopped={stopped.total} checks={checks} />
      <Card title="Latest payments" actions={!isNew && <SeeAll href="/payments" />} flush>
        <PaymentsTable
          receipts={latest.receipts}
          empty={<EmptyState title="No payments yet">Each one appears here the moment an agent asks.</EmptyState>}
        />
      </Card>
      {!isNew && checklist}
      <div className="grid gap-5 lg:grid-cols-3">
        <Spend
          spend={spend}
          dailyAllowanceMicros={allowance.dailyMicros}
          tabs={<Tabs label="Group by" tabs={groupings} />}
        />
        <Stopped reasons={stopped.top} />
      </div>
      <Ladder rungs={rungs} rules={rules} engine={runtime} paidMicros={everPaid.micros} />
      <div className="grid gap-5 lg:grid-cols-3">
        <Card title="Payee trust" actions={<SeeAll href="/payees" />} flush className="lg:col-span-2">
          <PayeesTable
            payees={payees}
            empty={
              <EmptyState title="No signals yet">
                The panel&apos;s verdicts and your answers move each payee&apos;s thresholds.
              </EmptyState>
            }
          />
        </Card>
        <Learned record={record} />
      </div>
    </Page>
  );
}
