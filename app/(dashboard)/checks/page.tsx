import type { Metadata } from "next";
import { Ladder } from "@/components/checks/ladder";
import { Learned } from "@/components/checks/learned";
import { PayeesTable } from "@/components/payees/payees-table";
import { Card, EmptyState, Page } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";
import { readPanelRecord } from "@/lib/reports/overview";
import { newlyJudged } from "@/lib/reports/payees";

export const metadata: Metadata = { title: "Checks" };

const PAYEES_SHOWN = 8;

export default guardedPage("viewer", async ({ runtime }) => {
  const noSignals = (
    <EmptyState title="No signals yet">
      The panel&apos;s verdicts and your answers move each payee&apos;s thresholds.
    </EmptyState>
  );
  return (
    <Page title="Checks" description="What decides your payments, what it costs, and what it has learned.">
      <Ladder runtime={runtime} />
      <div className="grid items-start gap-5 lg:grid-cols-3">
        <Card title="Payee trust" seeAll="/payees" flush className="lg:col-span-2">
          <PayeesTable payees={await newlyJudged(runtime, PAYEES_SHOWN)} empty={noSignals} />
        </Card>
        <Learned record={await readPanelRecord(runtime.db.read)} />
      </div>
    </Page>
  );
});
