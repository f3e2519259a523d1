"use client";

import { type ReactNode, useState } from "react";
import { amountOf } from "@/components/receipt/summary";
import { RESOLVE_WARNINGS } from "@/components/receipt/unconfirmed-actions";
import { BulkButton } from "@/components/ui/bulk-button";
import { Checkbox } from "@/components/ui/field";
import { plural } from "@/components/ui/format";
import { formatUsd, usd } from "@/lib/core/money/usd";
import type { Receipt } from "@/lib/payments/receipts/schema";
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
      <div className="flex flex-wrap items-center gap-2 border-b bg-canvas px-4 py-2.5 sm:px-5">
        <div className="grow">
          <Checkbox
            checked={chosen.length === receipts.length}
            onChange={(event) => setTicked(event.target.checked ? receipts.map(({ id }) => id) : [])}
          >
            Select all {chosen.length > 0 && <span className="text-muted">· {summary}</span>}
          </Checkbox>
        </div>
        <div className="flex flex-wrap gap-2">
          {ACTIONS.map(({ label, route, body, description }) => (
            <BulkButton
              key={label}
              size="sm"
              calls={chosen.map(({ id }) => ({ path: `/api/receipts/${id}/${route}`, body }))}
              confirm={{ title: `${label}: ${summary}?`, description, action: label }}
            >
              {label}
            </BulkButton>
          ))}
        </div>
      </div>
      <PaymentsTable
        receipts={receipts}
        lead={{
          header: "Select",
          quietHeader: true,
          cell: ({ id, intent }) => (
            <input
              type="checkbox"
              aria-label={`Select the payment to ${intent.payeeName}`}
              checked={ticked.includes(id)}
              onChange={(event) =>
                setTicked(event.target.checked ? [...ticked, id] : ticked.filter((other) => other !== id))
              }
              className="relative z-10 block size-4"
            />
          ),
        }}
      />
    </>
  );
}
