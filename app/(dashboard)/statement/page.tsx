import { FileText } from "lucide-react";
import type { Metadata } from "next";
import { ExportCsv } from "@/components/payments/filters";
import { ProofButton } from "@/components/proofs/proof-button";
import { TIER_LABELS } from "@/components/receipt/tier-labels";
import { Breakdown } from "@/components/statement/breakdown";
import { Lines } from "@/components/statement/lines";
import { MonthPicker } from "@/components/statement/month-picker";
import { WalletLines } from "@/components/statement/wallet";
import {
  Card,
  EmptyState,
  formatCount,
  hrefWith,
  Notice,
  Page,
  plural,
  PrintButton,
  Stat,
  Stats,
} from "@/components/ui";
import { formatUsd } from "@/lib/core/money/usd";
import { isoTime, spanOf } from "@/lib/core/time";
import { guardedPage } from "@/lib/http/pages/guard";
import type { Tier } from "@/lib/ladder/codes";
import { receiptOf } from "@/lib/payments/receipts/receipt";
import { firstPaymentAt, readPaidLines, readStatement } from "@/lib/reports/statement";

export const metadata: Metadata = { title: "Statement" };

const MONTH = /^2\d{3}-(0[1-9]|1[0-2])$/;
const MONTH_NAME = new Intl.DateTimeFormat("en-US", { month: "long", year: "numeric", timeZone: "UTC" });

const dayOf = (at: number): string => isoTime(at).slice(0, 10);
const monthOf = (at: number): string => isoTime(at).slice(0, 7);

/** Every month since the first payment, and the one that is shown. Newest first. */
function monthsToPick(shown: number, first: number, now: number): Record<string, string> {
  const months = [shown];
  for (let at = spanOf("month", first).startsAt; at <= now; at = spanOf("month", at).endsAt) months.push(at);
  return Object.fromEntries(months.sort((a, b) => b - a).map((at) => [monthOf(at), MONTH_NAME.format(at)]));
}

export default guardedPage("viewer", async ({ runtime, caller, query: { month: asked } }) => {
  const now = runtime.clock.now();
  const month = spanOf("month", asked && MONTH.test(asked) ? Date.parse(asked) : now);
  const db = runtime.db.read;
  const [statement, paid, first = now] = await Promise.all([
    readStatement(db, month),
    readPaidLines(db, month),
    firstPaymentAt(db),
  ]);
  const { byPayee, byAgent, byCategory, byTag, wallet, fees, stopped, refundedMicros, unresolved } = statement;
  const days = { from: dayOf(month.startsAt), to: dayOf(month.endsAt - 1) };
  const paidTo = (filter: Record<string, string>): string =>
    hrefWith("/payments", { status: "approved", ...days, ...filter });
  const shown = monthOf(month.startsAt);
  const isOver = month.endsAt <= now;
  const namedFees = fees.top
    .filter(({ key }) => key !== "3")
    .map((fee) => ({ ...fee, key: TIER_LABELS[Number(fee.key) as Tier] }));
  const feeCount = namedFees.reduce((total, { count }) => total + count, 0);
  return (
    <Page
      title={`Statement for ${MONTH_NAME.format(month.startsAt)}`}
      description={`${days.from} to ${days.to}, UTC, in US dollars.${isOver ? "" : " The month is not over."}${runtime.live ? "" : " Demo data: no real money moved."}`}
      actions={
        <>
          <MonthPicker months={monthsToPick(month.startsAt, first, now)} current={shown} />
          <PrintButton />
          <ProofButton path={`/api/statements/${shown}/proof`} of={`statement-${shown}`} />
          <ExportCsv filters={days} />
        </>
      }
    >
      {asked && !MONTH.test(asked) && (
        <Notice tone="warn">The month in the address must look like 2027-01, so this is the current one.</Notice>
      )}
      <Stats>
        <Stat
          label="Paid"
          micros={byAgent.total.micros}
          hint={`${plural(byAgent.total.count, "payment")}${refundedMicros > 0 ? `, ${formatUsd(refundedMicros)} since refunded` : ""}`}
        />
        <Stat label="Cost of checks" micros={fees.total.micros} hint="On top of what was paid" />
        {statement.bankFeeMicros !== 0 && (
          <Stat label="Bank fees" micros={statement.bankFeeMicros} hint="On this month's transfers" />
        )}
        <Stat label="Unresolved" micros={unresolved.micros} hint={plural(unresolved.count, "payment")} />
        <Stat label="Stopped" micros={stopped.micros} hint={`${plural(stopped.count, "payment")}, never paid`} />
      </Stats>
      {wallet && <WalletLines wallet={wallet} />}
      {unresolved.count > 0 && (
        <Card
          title="Unresolved"
          description={`Not in the totals below. Any of these may yet be paid, and would then belong to this month.${unresolved.oldest.length < unresolved.count ? ` These are the oldest ${unresolved.oldest.length}.` : ""}`}
          flush
          className="border-warn/40"
        >
          <Lines
            label="Unresolved payments"
            receipts={unresolved.oldest.map((payment) => receiptOf(payment, caller.role))}
          />
        </Card>
      )}
      {byAgent.total.count + feeCount === 0 ? (
        <Card>
          <EmptyState icon={FileText} title="Nothing was paid in this month">
            A payment belongs to the month in which the agent asked for it.
          </EmptyState>
        </Card>
      ) : (
        <>
          <div className="grid items-start gap-5 lg:grid-cols-2 print:grid-cols-2">
            <Breakdown title="By payee" header="Payee" ranking={byPayee} hrefOf={(payee) => paidTo({ payee })} />
            <Breakdown title="By category" header="Category" ranking={byCategory} />
            <Breakdown title="By agent" header="Agent" ranking={byAgent} hrefOf={(agent) => paidTo({ agent })} />
            {byTag.map(({ name, top }) => (
              <Breakdown key={name} title={`By tag: ${name}`} header="Value" ranking={{ top, total: byAgent.total }} />
            ))}
            <Breakdown
              title="Fees"
              header="Check"
              countHeader="Runs"
              ranking={{ top: namedFees, total: { ...fees.total, count: feeCount } }}
            />
          </div>
          <Card
            title="Paid"
            description={
              paid.length < byAgent.total.count &&
              `The latest ${paid.length} of ${formatCount(byAgent.total.count)}. The CSV has them all.`
            }
            flush
          >
            <Lines label="Paid payments" receipts={paid.map((payment) => receiptOf(payment, caller.role))} />
          </Card>
        </>
      )}
    </Page>
  );
});
