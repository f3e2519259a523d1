import type { Metadata } from "next";
import { NeedsYou } from "@/components/needs-you/queue";
import { DemoBar, FirstSteps } from "@/components/overview/getting-started";
import { Spend, Stopped } from "@/components/overview/charts";
import { Totals } from "@/components/overview/totals";
import { EnrolBanner } from "@/components/passkeys/passkeys-section";
import { PaymentsTable } from "@/components/payments/payments-table";
import { AwaitingConfirmation, TooFewPeople } from "@/components/people/quorum-notices";
import { Card, EmptyState, Page, Tabs } from "@/components/ui";
import { demoStatus } from "@/lib/demo/stage";
import { guardedPage } from "@/lib/http/pages/guard";
import { listReceipts } from "@/lib/payments/receipts/search";
import { readAllowance } from "@/lib/reports/allowance";
import { lastDays, readDailySpend, readFigures } from "@/lib/reports/overview";

export const metadata: Metadata = { title: "Overview" };

const RANGES = [7, 30, 90] as const;
const GROUPINGS = ["agent", "payee"] as const;
const SHOWN = { inbox: 3, payments: 7 };

export default guardedPage("viewer", async ({ runtime, caller, isOwner, query }) => {
  const days = RANGES.find((range) => String(range) === query.days) ?? RANGES[0];
  const by = GROUPINGS.find((grouping) => grouping === query.by) ?? GROUPINGS[0];
  const db = runtime.db.read;
  const span = lastDays(days, runtime.clock.now());
  const [allowance, { paid, checks, stopped }, spend, latest, demo] = await Promise.all([
    readAllowance(runtime),
    readFigures(db, span),
    readDailySpend(db, by, span),
    listReceipts(db, { limit: SHOWN.payments }, caller.role),
    isOwner && !runtime.live ? demoStatus(runtime) : undefined,
  ]);
  const isNew = latest.receipts.length === 0;
  const ranges = Object.fromEntries(RANGES.map((range) => [range, `${range} days`]));
  const firstSteps = isOwner && !runtime.config.publicDemo && <FirstSteps runtime={runtime} />;
  return (
    <Page
      title="Overview"
      actions={!isNew && <Tabs label="Period" param="days" tabs={ranges} current={String(days)} />}
    >
      {demo && <DemoBar status={demo} />}
      <AwaitingConfirmation />
      <TooFewPeople />
      {runtime.live && firstSteps}
      <NeedsYou first={SHOWN.inbox} />
      <EnrolBanner />
      <Totals allowance={allowance} days={days} paid={paid} stopped={stopped.total} checks={checks} />
      <Card title="Latest payments" seeAll={isNew ? undefined : "/payments"} flush>
        <PaymentsTable
          receipts={latest.receipts}
          empty={<EmptyState title="No payments yet">Each one appears here the moment an agent asks.</EmptyState>}
        />
      </Card>
      {!isNew && (
        <div className="grid gap-5 lg:grid-cols-3">
          <Spend
            spend={spend}
            dailyAllowanceMicros={allowance.dailyMicros}
            tabs={<Tabs label="Group by" param="by" tabs={{ agent: "By agent", payee: "By payee" }} current={by} />}
          />
          <Stopped reasons={stopped.top} />
        </div>
      )}
      {!runtime.live && firstSteps}
    </Page>
  );
});
