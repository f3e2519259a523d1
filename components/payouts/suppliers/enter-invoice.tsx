"use client";

import type { Outcome } from "@/components/actions";
import { Field, FormButton } from "@/components/form";
import type { Confirmation } from "@/components/ui";
import { formatMoney, parseMinor } from "@/lib/core/money/currency";
import type { Supplier } from "@/lib/payouts/incidents/facts";
import type { ReactNode } from "react";

function openReceipt({ id, duplicate }: { id: string; duplicate?: boolean }): Outcome {
  return { goTo: `/r/${id}`, message: duplicate ? "That was entered before. Nothing new was sent." : undefined };
}

export function EnterInvoice({ supplier: { payee, name, account, currency } }: { supplier: Supplier }): ReactNode {
  const confirm = ({ reference, amount }: { reference: string; amount: string }): Confirmation => ({
    title: `Pay ${formatMoney({ minor: parseMinor(amount, currency) ?? 0, currency })}?`,
    description: `Invoice ${reference} goes to ${name} at ${account}, at once if it passes the checks.`,
    action: "Pay",
  });
  return (
    <FormButton
      label="Enter an invoice"
      size="sm"
      about={`To ${name} at ${account}. It climbs the ladder like any payment, and one reference is paid once.`}
      submit="Check and pay"
      path="/api/payouts/invoices"
      body={{ payee }}
      confirm={confirm}
      done={openReceipt}
    >
      <div className="grid grid-cols-2 gap-4">
        <Field name="reference" label="Reference" required />
        <Field name="amount" label={`Amount in ${currency}`} kind="money" currency={currency} required />
      </div>
      <Field name="purpose" label="Purpose (optional)" maxLength={400} />
    </FormButton>
  );
}
