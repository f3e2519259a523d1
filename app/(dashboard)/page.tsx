import { FailingAlerts } from "@/components/alerts/alerts-section";
import { NeedsYou } from "@/components/needs-you/queue";
import { DemoBar } from "@/components/overview/demo-bar";
import { Ladder } from "@/components/overview/ladder";
import { Learned } from "@/components/overview/learned";
import { Spend } from "@/components/overview/spend";
import { Stopped } from "@/components/overview/stopped";
import { Totals } from "@/components/overview/totals";
import { EnrolBanner } from "@/components/passkeys/enrol-banner";
import { PayeesTable } from "@/components/payees/payees-table";
import { AwaitingConfirmation, TooFewPeople } from "@/components/people/quorum-notices";
import { WaitingChanges } from "@/components/people/waiting-changes";
import { PaymentsTable } from "@/components/payments/payments-table";
import {
  Card,
  Checklist,
  EmptyState,
  LinkButton,
  Notice,
  Page,
  type PageProps,
  Tabs,
  readQuery,
} from "@/components/ui";
import { spanOf } from "@/lib/core/time";
import { demoStatus } from "@/lib/demo/stage";
import { requirePage } from "@/lib/http/pages/guard";
import { listReceipts } from "@/lib/payments/receipts/search";
import { readAllowance } from "@/lib/reports/allowance";
import { readFirstSteps } from "@/lib/reports/first-steps";
import { readNeedsYou } from "@/lib/reports/needs-you";
import { lastDays, readDailySpend, readLadder, readPanelRecord } from "@/lib/reports/overview";
import { newlyJudged } from "@/lib/reports/payees";
import { rank, sumOf } from "@/lib/reports/sums";
import { listTransfers, readWallet } from "@/lib/reports/wallet";
import type { Metadata } from "next";
import type { ReactNode } from "react";

export const metadata: Metadata = { title: "Overview" };

const RANGES = [7, 30, 90] as const;
const GROUPINGS = ["agent", "payee"] as const;
const SHOWN = { reasons: 5, payments: 7, payees: 4 };

const FIRST_STEPS = {
  hasPolicy: { title: "Write your policy", hint: "Limits and payees, in plain English", href: "/policy" },
  hasAgent: { title: "Connect an agent", hint: "Give it a key, never your wallet", href: "/agents" },
  hasPaid: { title: "See a payment paid", hint: "Its receipt shows every check", href: "/payments" },
  isLive: { title: "Go live", hint: "Set up a rail that moves real money", href: "/settings" },
};

export default async function OverviewPage({ searchParams }: PageProps): Promise<ReactNode> {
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
      rank(db, "stopped_day", span, SHOWN.reasons),
      listReceipts(db, { limit: SHOWN.payments }, caller.role),
      readLadder(db),
      runtime.rules.read(db),
      newlyJudged(runtime, SHOWN.payees),
      readPanelRecord(db),
      readFirstSteps(runtime, runtime.config.agentKeys.length),
    ]);
  const [wallet, unexplained] = await Promise.all([
    readWallet(runtime),
    listTransfers(db, { unexplained: true, limit: 1 }),
  ]);
  const canAct = caller.role === "owner";
  const isNew = latest.receipts.length === 0;
  const ranges = Object.fromEntries(RANGES.map((range) => [range, `${range} days`]));
  const demo = canAct && !runtime.live ? await demoStatus(runtime) : undefined;
  const checklist = canAct && !runtime.config.publicDemo && (
    <Checklist title="Get set up" steps={FIRST_STEPS} done={steps} />
  );
  return (
    <Page title="Overview" actions={<Tabs label="Period" param="days" tabs={ranges} current={String(days)} />}>
      {demo && !demo.needsReset && <DemoBar status={demo} />}
      <AwaitingConfirmation />
      <TooFewPeople />
      <WaitingChanges />
      {unexplained.items.length > 0 && (
        <Notice
          tone="bad"
          title="Money moved without a receipt"
          actions={
            <LinkButton size="sm" href="/wallet">
              See the wallet
            </LinkButton>
          }
        >
          If you did not move it, someone may have the key.
        </Notice>
      )}
      <NeedsYou queue={queue} caller={caller} />
      {demo?.needsReset && <DemoBar status={demo} />}
      <FailingAlerts />
      <EnrolBanner />
      {isNew && checklist}
      <Totals allowance={allowance} wallet={wallet} days={days} paid={paid} stopped={stopped.total} checks={checks} />
      <Card title="Latest payments" seeAll={isNew ? undefined : "/payments"} flush>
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
          tabs={<Tabs label="Group by" param="by" tabs={{ agent: "By agent", payee: "By payee" }} current={by} />}
        />
        <Stopped reasons={stopped.top} />
      </div>
      <Ladder rungs={rungs} rules={rules} engine={runtime} paidMicros={everPaid.micros} />
      <div className="grid gap-5 lg:grid-cols-3">
        <Card title="Payee trust" seeAll="/payees" flush className="lg:col-span-2">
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
