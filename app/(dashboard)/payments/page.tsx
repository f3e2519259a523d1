import { ExportCsv, Filters } from "@/components/payments/filters";
import { PaymentsTable, UnconfirmedTable } from "@/components/payments/payments-table";
import { STATUS_LOOKS } from "@/components/receipt/badges";
import { Card, EmptyState, LinkButton, Page, Pager, Tabs, hrefWith } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";
import { listReceipts, receiptFilterShape } from "@/lib/payments/receipts/search";
import { payeeMeantBy } from "@/lib/reports/payees";
import { ArrowLeftRight, SearchX } from "lucide-react";
import type { Metadata } from "next";
import type { ReactNode } from "react";
import { z } from "zod";

export const metadata: Metadata = { title: "Payments" };

const STATUSES = ["pending_human", "payment_unknown", "approved", "blocked", "pending_network", "paying"] as const;
const TABS = { "": "All", ...Object.fromEntries(STATUSES.map((status) => [status, STATUS_LOOKS[status].label])) };

function Nothing({ problem, filtered, more }: { problem?: string; filtered: boolean; more: boolean }): ReactNode {
  if (more)
    return (
      <EmptyState icon={SearchX} title="No match in these payments">
        The next page searches further back.
      </EmptyState>
    );
  if (filtered) {
    return (
      <EmptyState
        icon={SearchX}
        title={problem ? "These filters cannot be read" : "Nothing matches these filters"}
        action={<LinkButton href="/payments">Show all payments</LinkButton>}
      >
        {problem}
      </EmptyState>
    );
  }
  return (
    <EmptyState
      icon={ArrowLeftRight}
      title="No payments yet"
      action={<LinkButton href="/agents">Connect an agent</LinkButton>}
    >
      Every payment an agent asks for appears here, paid or not.
    </EmptyState>
  );
}

export default guardedPage("viewer", async ({ runtime, caller, isOwner, query }) => {
  const { status, agent, payee, q, from, to, cursor } = query;
  const filters = { status, agent, payee: payee && (await payeeMeantBy(runtime, payee)), q, from, to };
  const parsed = z.object(receiptFilterShape).safeParse({ ...filters, cursor });
  const { receipts, nextCursor } = parsed.success
    ? await listReceipts(runtime.db.read, parsed.data, caller.role)
    : { receipts: [], nextCursor: null };
  const problem = parsed.error?.issues.map(({ path, message }) => `${path.join(".")}: ${message}.`).join(" ");
  return (
    <Page title="Payments" actions={parsed.success && <ExportCsv filters={filters} />}>
      <Tabs label="Status" param="status" tabs={TABS} current={status ?? ""} />
      <Card flush>
        <Filters key={hrefWith("", filters)} query={filters} />
        {status === "payment_unknown" && isOwner && receipts.length > 0 ? (
          <UnconfirmedTable receipts={receipts} />
        ) : (
          <PaymentsTable
            receipts={receipts}
            empty={
              <Nothing
                problem={problem}
                filtered={[...Object.values(filters), cursor].some(Boolean)}
                more={nextCursor !== null}
              />
            }
          />
        )}
        <Pager nextCursor={nextCursor} />
      </Card>
    </Page>
  );
});
