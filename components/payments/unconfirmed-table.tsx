"use client";

import { Checkbox } from "@/components/form";
import { amountOf } from "@/components/receipt/summary";
import { RESOLVE_WARNINGS } from "@/components/receipt/unconfirmed-actions";
import { plural } from "@/components/ui";
import { formatUsd, usd } from "@/lib/core/money/usd";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { type ReactNode, useState } from "react";
import { BulkButton } from "./bulk-button";
import { PaymentsTable } from "./payments-table";

const ACTIONS = [
  {
    label: "Ask again",
    route: "recheck",
    description: "Each is asked about under its first idempotency key, so none can be paid twice.",
  },
  { label: "Mark paid", route: "resolve", body: { answer: "paid" }, description: RESOLVE_WARNINGS.paid },
  { label: "Mark not paid", route: "resolve", body: { answer: "not_paid" }, description: RESOLVE_WARNINGS.not_paid },
];

/** Unconfirmed payments, to be ticked and resolved together. */
export function UnconfirmedTable({ receipts }: { receipts: Receipt[] }): ReactNode {
  const [ticked, setTicked] = useState<string[]>([]);
  const chosen = receipts.filter(({ id }) => ticked.includes(id));
  const totalMicros = chosen.reduce((total, receipt) => total + usd(amountOf(receipt)), 0);
  const summary = `${plural(chosen.length, "payment")}, ${formatUsd(totalMicros)}`;
  return (
    <>
      <div className="flex flex-wrap items-center gap-2 border-b bg-canvas gutter py-2.5">
        <div className="grow">
          <Checkbox
            label={<>Select all {chosen.length > 0 && <span className="text-muted">· {summary}</span>}</>}
            checked={chosen.length === receipts.length}
            onChange={(event) => setTicked(event.target.checked ? receipts.map(({ id }) => id) : [])}
          />
        </div>
        <div className="flex flex-wrap gap-2">
          {ACTIONS.map(({ label, route, body, description }) => (
            <BulkButton
              key={label}
              label={label}
              size="sm"
              calls={chosen.map(({ id }) => ({ path: `/api/receipts/${id}/${route}`, body }))}
              confirm={{ title: `${label}: ${summary}?`, description, action: label }}
            />
          ))}
        </div>
      </div>
      <PaymentsTable
        receipts={receipts}
        lead={{
          header: "Select",
          quietHeader: true,
          cell: ({ id, intent }) => (
            <label className="relative z-10 grid tap place-content-center">
              <input
                type="checkbox"
                aria-label={`Select the payment to ${intent.payeeName}`}
                checked={ticked.includes(id)}
                onChange={(event) =>
                  setTicked(event.target.checked ? [...ticked, id] : ticked.filter((other) => other !== id))
                }
                className="size-4"
              />
            </label>
          ),
        }}
      />
    </>
  );
}
