import { SearchForm } from "@/components/form";
import { PayeesTable } from "@/components/payees/payees-table";
import { Card, EmptyState, LinkButton, Page, Pager } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";
import { listPayees } from "@/lib/reports/payees";
import { parsePayee } from "@/lib/screening/payee";
import { Store } from "lucide-react";
import type { Metadata } from "next";

export const metadata: Metadata = { title: "Payees" };

export default guardedPage("viewer", async ({ runtime, query: { q, cursor } }) => {
  const parsed = parsePayee(q ?? "", runtime.privateHosts);
  const typed = "payee" in parsed ? parsed.payee.id : undefined;
  const { payees, nextCursor } = await listPayees(runtime, { q: typed ?? q, cursor });
  const empty = (
    <EmptyState
      icon={Store}
      title={q ? "No payee matches" : "No payees yet"}
      action={typed && <LinkButton href={`/payees/${typed}`}>Open it anyway</LinkButton>}
    >
      Search for a whole domain or wallet to trust or block it before any agent pays it.
    </EmptyState>
  );
  return (
    <Page
      title="Payees"
      description="A clean record raises the amount at which a payee is checked. An incident halves it for 30 days."
      actions={
        <SearchForm
          path="/payees"
          key={q}
          label="Search payees"
          placeholder="Name, domain or wallet"
          query={{ q }}
          className="w-80 max-w-full"
        />
      }
    >
      <Card flush>
        <PayeesTable payees={payees} withPaid empty={empty} />
        <Pager nextCursor={nextCursor} />
      </Card>
    </Page>
  );
});
