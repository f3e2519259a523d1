import { Download } from "lucide-react";
import { Field, SearchForm } from "@/components/form";
import { LinkButton, hrefWith, type Query } from "@/components/ui";
import type { ReactNode } from "react";

/** `query` is the page's parameters, which the fields start with. */
export function Filters({ query }: { query: Query }): ReactNode {
  const { status, agent, payee, from, to } = query;
  return (
    <SearchForm
      path="/payments"
      label="Search payments"
      placeholder="Payee, purpose or id"
      query={query}
      narrowed={[agent, payee, from, to].some(Boolean)}
      className="border-b gutter py-3"
    >
      {status && <input type="hidden" name="status" value={status} />}
      <Field name="agent" label="Agent" suggest="agents" />
      <Field name="payee" label="Payee" suggest="payees" />
      <Field name="from" label="From (UTC)" type="date" />
      <Field name="to" label="To (UTC)" type="date" />
    </SearchForm>
  );
}

export function ExportCsv({ filters }: { filters: Query }): ReactNode {
  return (
    <LinkButton download href={hrefWith("/api/receipts", { ...filters, format: "csv" })}>
      <Download aria-hidden />
      Export CSV
    </LinkButton>
  );
}
