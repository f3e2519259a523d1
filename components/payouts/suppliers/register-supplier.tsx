"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/actions";
import { Field, FormButton } from "@/components/form";
import type { Confirmation } from "@/components/ui";
import { CURRENCIES } from "@/lib/core/money/currency";
import { type Beneficiary, TRANSFER_METHODS, TRANSFER_REASONS } from "@/lib/payouts/bank";
import type { Supplier } from "@/lib/payouts/incidents/facts";
import { parsePayee } from "@/lib/screening/payee";
import { METHOD_LABELS } from "@/components/payouts/labels";

const NEW_ACCOUNT = "new";

interface Values {
  name: string;
  payee: string;
  transferReason: string;
  /** A beneficiary's id and one of its methods, or a new account. */
  beneficiaryId: string;
  currency?: string;
}

interface Known {
  beneficiaries: Pick<Beneficiary, "id" | "account" | "currency" | "methods">[];
  /** The domains that are registered already. */
  payees: string[];
}

function NewAccountFields(): ReactNode {
  return (
    <>
      <Field name="holder" label="Account holder" hint="The company, as its bank knows it." required />
      <Field name="accountNumber" label="IBAN or account number" code required />
      <div className="grid grid-cols-2 gap-4">
        <Field name="method" label="Sent by" options={METHOD_LABELS} />
        <Field name="currency" label="Currency" options={CURRENCIES} />
        <Field name="swiftCode" label="BIC" hint="For SWIFT." code />
        <Field name="routingCode" label="Routing code" hint="ABA, sort code, BSB or IFSC." code />
      </div>
      <Field name="street" label="Street address" required />
      <div className="grid grid-cols-2 gap-4">
        <Field name="city" label="City" required />
        <Field name="postcode" label="Postcode" />
        <Field name="state" label="State (optional)" />
        <Field name="country" label="Country" hint="Two letters, such as DE." code required />
      </div>
    </>
  );
}

function AccountFields({ beneficiaries }: Pick<Known, "beneficiaries">): ReactNode {
  const [chosen, setChosen] = useState(beneficiaries.length === 0 ? NEW_ACCOUNT : "");
  const existing = beneficiaries.flatMap(({ id, account, currency, methods }) =>
    TRANSFER_METHODS.filter((method) => methods.includes(method)).map((method) => [
      `${id} ${method}`,
      [account, currency, METHOD_LABELS[method]].filter(Boolean).join(" · "),
    ]),
  );
  const options = Object.fromEntries([
    ...(beneficiaries.length > 0 ? [["", "Choose one"]] : []),
    [NEW_ACCOUNT, "A new account"],
    ...existing,
  ]);
  const picked = beneficiaries.find(({ id }) => chosen.startsWith(`${id} `));
  return (
    <>
      <Field
        name="beneficiaryId"
        label="Bank account"
        options={options}
        onChange={({ target }) => setChosen(target.value)}
        required
      />
      {chosen === NEW_ACCOUNT && <NewAccountFields />}
      {picked && !picked.currency && <Field name="currency" label="Currency" options={CURRENCIES} />}
    </>
  );
}

export function RegisterSupplier({ beneficiaries, payees }: Known): ReactNode {
  async function send({ name, payee, transferReason, beneficiaryId: choice, ...details }: Values): Promise<Supplier> {
    const isNew = choice === NEW_ACCOUNT;
    const [id, method] = choice.split(" ");
    const account = isNew
      ? await callApi<Beneficiary>({ path: "/api/payouts/beneficiaries", body: details })
      : beneficiaries.find((known) => known.id === id);
    const terms = {
      beneficiaryId: account?.id,
      currency: account?.currency ?? details.currency,
      method: isNew ? account?.methods[0] : method,
    };
    return callApi({ path: "/api/payouts/suppliers", body: { name, payee, transferReason, ...terms } });
  }

  function confirm({ payee }: Values): Confirmation | undefined {
    const parsed = parsePayee(payee, "any");
    if (!("payee" in parsed) || !payees.includes(parsed.payee.id)) return undefined;
    return {
      title: `${parsed.payee.id} is already registered`,
      description:
        "This replaces its name and its bank account. Later invoices go to the account that you have just chosen.",
      action: "Replace it",
    };
  }

  return (
    <FormButton
      label="Register a supplier"
      variant="primary"
      about="Its account is pinned: if it changes at Airwallex, payment stops."
      submit="Register"
      initial={{ currency: "USD" }}
      send={send}
      confirm={confirm}
      done={({ name, account }: Supplier) => ({ message: `${name} is registered, and is paid at ${account}.` })}
    >
      <Field name="name" label="Name" required />
      <Field name="payee" label="Domain" hint="As agents will name it." placeholder="supplier.example" code required />
      <Field
        name="transferReason"
        label="Paid for"
        hint="The bank is told this with each transfer."
        options={TRANSFER_REASONS}
      />
      <AccountFields beneficiaries={beneficiaries} />
    </FormButton>
  );
}
