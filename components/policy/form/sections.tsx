import { Checkbox, Field, Rows } from "@/components/form";
import { Card } from "@/components/ui";
import { CURRENCIES } from "@/lib/core/money/currency";
import { BUDGET_PERIODS, RESET_PERIODS, UNEXPLAINED_RESPONSES } from "@/lib/ladder/policy";
import { type Setting, SETTING_PATHS, SETTINGS } from "@/lib/policy/settings";
import type { ReactNode } from "react";

const UNITS: Record<Setting["unit"], string> = { usd: " ($)", minutes: " (minutes)", count: "", factor: " (×)" };

/** `block` is "" for the top of the policy, or a block's name and a dot. */
function Settings({ block, children }: { block: string; children?: ReactNode }): ReactNode {
  return (
    <div className="grid gap-4 sm:grid-cols-2 lg:grid-cols-3">
      {SETTING_PATHS.filter((path) => path.slice(0, path.indexOf(".") + 1) === block).map((path) => {
        const { label, hint, unit, optional } = SETTINGS[path];
        return (
          <Field
            key={path}
            name={path}
            label={label + UNITS[unit]}
            hint={hint}
            kind={unit === "usd" ? "usd" : "number"}
            placeholder={optional ? "None" : "Default"}
          />
        );
      })}
      {children}
    </div>
  );
}

/** Every value of a policy, each field named by its place in `FormValues`. */
export function PolicySections(): ReactNode {
  return (
    <>
      <Card title="Limits">
        <Settings block="">
          <Field
            name="resetPeriod"
            label="Allowance resets"
            hint="In UTC. A week starts on Monday."
            options={RESET_PERIODS}
          />
          <Field
            name="onUnexplainedTransfer"
            label="If money leaves without a receipt"
            hint="Someone may have the wallet's key."
            options={UNEXPLAINED_RESPONSES}
          />
        </Settings>
      </Card>
      <Card
        title="Approvals"
        description="From each amount up, that many different people must approve a payment or an invoice."
      >
        <Rows name="approvals" noun="approvals rule" blank={{ count: 2 }}>
          <Field name="fromUsd" label="From ($)" kind="usd" required />
          <Field name="count" label="People" kind="number" required />
        </Rows>
      </Card>
      <Card title="Small change" description="It earns a payee no trust, and a lookalike is still stopped.">
        <Settings block="smallChange." />
      </Card>
      <Card
        title="Payees"
        description="A domain covers its subdomains. A metered payee may repeat a charge without being flagged."
      >
        <Rows name="knownPayees" noun="trusted payee">
          <Field name="payee" label="Domain or wallet" suggest="payees" required />
          <Field name="name" label="Name" />
          <Field
            name="payTo"
            label="Wallets, or “rotating”"
            kind="words"
            placeholder="The first one it is paid at"
            className="lg:col-span-2"
          />
          <Checkbox name="metered" label="Metered" className="sm:mt-8" />
        </Rows>
        <Field name="denyList" label="Blocked payees" hint="One a line." kind="words" rows={3} />
      </Card>
      <Card title="Agents" description="Rules for one agent, on top of those for all. Lists take one entry a line.">
        <Checkbox name="requireMandate" label="Every agent needs a mandate, those added later too" />
        <Field
          name="deniedPurchases"
          label="No agent may buy"
          hint="Such as gift cards. One a line."
          kind="lines"
          rows={2}
        />
        <Rows name="agents" noun="agent">
          <Field name="id" label="Agent id" suggest="agents" knownAgent required />
          <Field name="perPaymentCapUsd" label="Its cap ($)" kind="usd" placeholder="None" />
          <Field name="allowedPurchases" label="May only buy" kind="lines" rows={2} placeholder="Anything" />
          <Field name="denyList" label="May never pay" kind="words" rows={2} />
          <Checkbox name="requireMandate" label="Needs a mandate" className="sm:mt-8" />
          <Field name="task" label="Its task, for calls that state none" className="col-span-full" />
        </Rows>
      </Card>
      <Card
        title="Budgets"
        description="* means each one separately, and the payee “unlisted” all unlisted payees together. Periods follow the UTC calendar."
      >
        <Rows name="budgets" noun="budget" blank={{ per: "day" }}>
          <Field name="agent" label="Agent" suggest="agents" knownAgent placeholder="All together" />
          <Field name="payee" label="Payee" suggest="payees" placeholder="All together" />
          <Field name="per" label="Per" options={BUDGET_PERIODS} />
          <Field name="maxUsd" label="Most dollars" kind="usd" />
          <Field name="maxCount" label="Most payments" kind="number" />
          <Field name="whenOver" label="Past it" options={{ block: "Block", ask: "Ask for approval" }} />
        </Rows>
      </Card>
      <Card title="Auto-pause">
        <Checkbox name="pauses" label="Pause an agent that is blocked too often or suddenly spends far more" />
        <Settings block="autoPause." />
      </Card>
      <Card id="payouts" title="Supplier payouts">
        <Settings block="payouts.">
          <Field
            name="payouts.fundingSources"
            label="Funding sources"
            hint="Wallets that may be sold for a replacement, in order."
            kind="words"
          />
          <Field
            name="payouts.swiftCharges"
            label="SWIFT charges"
            hint="If they are shared, the supplier receives less than the invoice."
            options={{ PAYER: "Paid by you", SHARED: "Shared with the supplier" }}
          />
        </Settings>
      </Card>
      <Card
        title="Reserve floors"
        description="What conversions and automatic replacements must leave in each wallet at the bank."
      >
        <Rows name="payouts.reserveFloors" noun="reserve floor">
          <Field name="currency" label="Currency" options={CURRENCIES} />
          <Field name="amount" label="Always keep" kind="money" currencyField="currency" required />
        </Rows>
      </Card>
    </>
  );
}
