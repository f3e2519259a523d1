import type { Metadata } from "next";
import { Ladder } from "@/components/checks/ladder";
import { Learned } from "@/components/checks/learned";
import { PayeesTable } from "@/components/payees/payees-table";
import { Card, EmptyState, Page } from "@/components/ui";
import { spanOf } from "@/lib/core/time";
import { guardedPage } from "@/lib/http/pages/guard";
import { readLadder, readPanelRecord } from "@/lib/reports/overview";
import { newlyJudged } from "@/lib/reports/payees";
import { sumOf } from "@/lib/reports/sums";

export const metadata: Metadata = { title: "Checks" };

const PAYEES_SHOWN = 8;

export default guardedPage("viewer", async ({ runtime }) => {
  const db = runtime.db.read;
  const [rungs, rules, everPaid, payees, record] = await Promise.all([
    readLadder(db),
    runtime.rules.read(db),
    sumOf(db, "agent_day", spanOf("ever", 0)),
    newlyJudged(runtime, PAYEES_SHOWN),
    readPanelRecord(db),
  ]);
  const noSignals = (
    <EmptyState title="No signals yet">
      The panel&apos;s verdicts and your answers move each payee&apos;s thresholds.
    </EmptyState>
  );
  return (
    <Page title="Checks" description="What decides your payments, what it costs, and what it has learned.">
      <Ladder rungs={rungs} rules={rules} engine={runtime} paidMicros={everPaid.micros} />
      <div className="grid items-start gap-5 lg:grid-cols-3">
        <Card title="Payee trust" seeAll="/payees" flush className="lg:col-span-2">
          <PayeesTable payees={payees} empty={noSignals} />
        </Card>
        <Learned record={record} />
      </div>
    </Page>
  );
});
