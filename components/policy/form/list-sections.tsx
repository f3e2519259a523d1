import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Checkbox, Field, Input, Select, Textarea } from "@/components/ui/field";
import { BUDGET_PERIODS } from "@/lib/ladder/policy";
import { Rows } from "./rows";
import type { BudgetRow, FormValues } from "./values";

export interface SectionProps {
  values: FormValues;
  update(fields: Partial<FormValues>): void;
}

export function PayeesSection({ values, update }: SectionProps): ReactNode {
  return (
    <Card
      title="Payees"
      description="A domain covers its subdomains. A metered payee may repeat a charge without being flagged."
    >
      <Rows
        noun="trusted payee"
        rows={values.payees}
        blank={{ payee: "", name: "", payTo: "", metered: false }}
        onChange={(payees) => update({ payees })}
      >
        {(row, change) => (
          <>
            <Field label="Domain or wallet">
              <Input required value={row.payee} onChange={({ target }) => change({ payee: target.value })} />
            </Field>
            <Field label="Name">
              <Input value={row.name} onChange={({ target }) => change({ name: target.value })} />
            </Field>
            <Field label="Wallets, or “rotating”" className="lg:col-span-2">
              <Input
                value={row.payTo}
                placeholder="The first one it is paid at"
                onChange={({ target }) => change({ payTo: target.value })}
              />
            </Field>
            <div className="sm:pt-8">
              <Checkbox checked={row.metered} onChange={({ target }) => change({ metered: target.checked })}>
                Metered
              </Checkbox>
            </div>
          </>
        )}
      </Rows>
      <Field label="Blocked payees" hint="One a line." className="mt-4">
        <Textarea rows={3} value={values.denyList} onChange={({ target }) => update({ denyList: target.value })} />
      </Field>
    </Card>
  );
}

export function AgentsSection({ values, update }: SectionProps): ReactNode {
  const blank = { id: "", cap: "", allowedPurchases: "", denyList: "", requireMandate: false };
  return (
    <Card title="Agents" description="Rules for one agent, on top of those for all. Lists take one entry a line.">
      <Rows noun="agent" rows={values.agents} blank={blank} onChange={(agents) => update({ agents })}>
        {(row, change) => (
          <>
            <Field label="Agent id">
              <Input required value={row.id} onChange={({ target }) => change({ id: target.value })} />
            </Field>
            <Field label="Its cap ($)">
              <Input
                inputMode="decimal"
                placeholder="None"
                value={row.cap}
                onChange={({ target }) => change({ cap: target.value })}
              />
            </Field>
            <Field label="May only buy">
              <Textarea
                rows={row.allowedPurchases.split("\n").length}
                placeholder="Anything"
                value={row.allowedPurchases}
                onChange={({ target }) => change({ allowedPurchases: target.value })}
              />
            </Field>
            <Field label="May never pay">
              <Textarea
                rows={row.denyList.split("\n").length}
                value={row.denyList}
                onChange={({ target }) => change({ denyList: target.value })}
              />
            </Field>
            <div className="sm:pt-8">
              <Checkbox
                checked={row.requireMandate}
                onChange={({ target }) => change({ requireMandate: target.checked })}
              >
                Needs a mandate
              </Checkbox>
            </div>
          </>
        )}
      </Rows>
    </Card>
  );
}

export function BudgetsSection({ values, update }: SectionProps): ReactNode {
  const blank: BudgetRow = { agent: "", payee: "", per: "day", maxUsd: "", maxCount: "" };
  return (
    <Card
      title="Budgets"
      description="* means each one separately, and the payee “unlisted” all unlisted payees together. Periods follow the UTC calendar."
    >
      <Rows noun="budget" rows={values.budgets} blank={blank} onChange={(budgets) => update({ budgets })}>
        {(row, change) => (
          <>
            <Field label="Agent">
              <Input
                placeholder="All together"
                value={row.agent}
                onChange={({ target }) => change({ agent: target.value })}
              />
            </Field>
            <Field label="Payee">
              <Input
                placeholder="All together"
                value={row.payee}
                onChange={({ target }) => change({ payee: target.value })}
              />
            </Field>
            <Field label="Per">
              <Select value={row.per} onChange={({ target }) => change({ per: target.value as BudgetRow["per"] })}>
                {BUDGET_PERIODS.map((period) => (
                  <option key={period}>{period}</option>
                ))}
              </Select>
            </Field>
            <Field label="Most dollars">
              <Input
                inputMode="decimal"
                value={row.maxUsd}
                onChange={({ target }) => change({ maxUsd: target.value })}
              />
            </Field>
            <Field label="Most payments">
              <Input
                inputMode="numeric"
                value={row.maxCount}
                onChange={({ target }) => change({ maxCount: target.value })}
              />
            </Field>
          </>
        )}
      </Rows>
    </Card>
  );
}

export function ReserveFloors({ values, update }: SectionProps): ReactNode {
  return (
    <Rows
      noun="reserve floor"
      rows={values.floors}
      blank={{ currency: "", amount: "" }}
      onChange={(floors) => update({ floors })}
    >
      {(row, change) => (
        <>
          <Field label="Currency">
            <Input
              required
              placeholder="EUR"
              value={row.currency}
              onChange={({ target }) => change({ currency: target.value })}
            />
          </Field>
          <Field label="Always keep">
            <Input
              required
              inputMode="decimal"
              value={row.amount}
              onChange={({ target }) => change({ amount: target.value })}
            />
          </Field>
        </>
      )}
    </Rows>
  );
}
