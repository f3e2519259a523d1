import type { ReactNode } from "react";
import { Field, Input, Select } from "@/components/ui/field";
import { CURRENCIES } from "@/lib/core/money/currency";
import { TRANSFER_METHODS } from "@/lib/payouts/bank";
import type { Supplier } from "@/lib/payouts/incidents/facts";
import { FormButton } from "./form-button";
import { METHOD_LABELS } from "./labels";

export function RegisterSupplier(): ReactNode {
  return (
    <FormButton
      label="Register a supplier"
      variant="primary"
      action="Register"
      path="/api/payouts/suppliers"
      done="Supplier registered"
    >
      <p className="text-muted">
        Its account is read from Airwallex and pinned: if it changes there, payment stops. Registering a domain again
        corrects it.
      </p>
      <Field label="Name">
        <Input name="name" required />
      </Field>
      <Field label="Domain" hint="As agents will name it.">
        <Input name="payee" placeholder="supplier.example" required />
      </Field>
      <Field label="Beneficiary id" hint="Create the beneficiary at Airwallex first.">
        <Input name="beneficiaryId" required />
      </Field>
      <div className="grid grid-cols-2 gap-4">
        <Field label="Currency">
          <Select name="currency" defaultValue="USD">
            {CURRENCIES.map((code) => (
              <option key={code}>{code}</option>
            ))}
          </Select>
        </Field>
        <Field label="Method">
          <Select name="method">
            {TRANSFER_METHODS.map((method) => (
              <option key={method} value={method}>
                {METHOD_LABELS[method]}
              </option>
            ))}
          </Select>
        </Field>
      </div>
    </FormButton>
  );
}

export function EnterInvoice({ supplier }: { supplier: Supplier }): ReactNode {
  const { payee, name, account, currency } = supplier;
  return (
    <FormButton
      label="Enter an invoice"
      size="sm"
      action="Check and pay"
      path="/api/payouts/invoices"
      fixed={{ payee }}
      opens="/r/"
    >
      <p className="text-muted">
        To <bdi className="font-medium text-ink">{name}</bdi> at {account}. It climbs the ladder like any payment, and
        one reference is paid once.
      </p>
      <div className="grid grid-cols-2 gap-4">
        <Field label="Reference">
          <Input name="reference" required />
        </Field>
        <Field label={`Amount in ${currency}`}>
          <Input name="amount" inputMode="decimal" required />
        </Field>
      </div>
      <Field label="Purpose (optional)">
        <Input name="purpose" maxLength={400} />
      </Field>
    </FormButton>
  );
}
