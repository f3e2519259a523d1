import { Amount, BackLink, CopyButton, MockLabel, Mono } from "@/components/ui";
import type { Receipt } from "@/lib/payments/receipts/schema";
import Link from "next/link";
import type { ReactNode } from "react";
import { ScreenedText } from "./screened-text";
import { StatusBadge } from "./status-badge";
import { statusOf } from "./summary";

export function Heading({ receipt, actions }: { receipt: Receipt; actions: ReactNode }): ReactNode {
  const { id, intent, payment } = receipt;
  return (
    <header className="flex flex-wrap items-end justify-between gap-x-6 gap-y-3">
      <div className="min-w-0 grow basis-72">
        <BackLink href="/payments" label="Payments" />
        <h1>
          <span className="flex flex-wrap items-center gap-x-2">
            <Amount usd={receipt.amountUsd} className="mr-1 text-4xl font-semibold tracking-tight" />{" "}
            <StatusBadge status={statusOf(receipt)} /> <MockLabel mode={payment?.mode} />
          </span>{" "}
          <span className="mt-1 line-clamp-2 text-base font-medium">
            to <ScreenedText text={intent.payeeName} />
          </span>
        </h1>
        <Link href={`/payees/${intent.payee}`} prefetch={false} className="text-muted hover:underline">
          <Mono>{intent.payee}</Mono>
        </Link>
      </div>
      <div className="flex flex-wrap items-center gap-2 print:hidden">
        <CopyButton text={id} label="Copy id" size="md" />
        {actions}
      </div>
    </header>
  );
}
