"use client";

import { createContext, type ReactNode, use, useState } from "react";
import { ActionButton, callApi, type Outcome } from "@/components/actions";
import { Checkbox } from "@/components/form";
import { RESOLVE_WARNINGS } from "@/components/receipt/unconfirmed-actions";
import { whatHappenedToAll } from "@/components/receipt/what-happened";
import { From, plural, type Confirmation } from "@/components/ui";
import { messageOf } from "@/lib/core/errors";
import { formatUsd, usd } from "@/lib/core/money/usd";
import type { Refused } from "@/lib/http/routes/decisions";
import type { Receipt } from "@/lib/payments/receipts/schema";

interface Answered {
  receipts: Receipt[];
  refused: Refused;
}

export function toldOfAll({ receipts, refused }: Answered): Outcome {
  const refusals = refused.map(({ error }) => error);
  return whatHappenedToAll(receipts, refusals);
}

/** One after another. One that fails does not stop the rest. */
async function declineEach(ids: string[]): Promise<Answered> {
  const { receipts, refused }: Answered = { receipts: [], refused: [] };
  for (const id of ids) {
    await callApi<Receipt>({ path: `/api/receipts/${id}/decline` }).then(
      (receipt) => receipts.push(receipt),
      (error: unknown) => refused.push({ id, error: messageOf(error) }),
    );
  }
  return { receipts, refused };
}

export function DeclineAll({ ids, confirm }: { ids: string[]; confirm: Confirmation }): ReactNode {
  return <ActionButton label="Decline all" confirm={confirm} send={() => declineEach(ids)} done={toldOfAll} />;
}

const ANSWERS = [
  ["paid", "Mark paid"],
  ["not_paid", "Mark not paid"],
] as const;

interface Resolved {
  resolved: string[];
  refused: Refused;
}

function outcomeOf(answer: string, { resolved, refused }: Resolved): Outcome {
  const marked = `Marked ${answer.replace("_", " ")}: ${plural(resolved.length, "payment")}.`;
  if (refused.length === 0) return { message: marked };
  return { message: `${marked} ${toldOfAll({ receipts: [], refused }).message}`, tone: "bad" };
}

const Ticked = createContext<[ids: string[], set: (ids: string[]) => void]>([[], () => undefined]);

interface BulkResolveProps {
  /** `mayLandUntil` is 0 for one that can no longer land. */
  payments: { id: string; amountUsd: number; mayLandUntil: number }[];
  /** A table with a `SelectPayment` in each row. */
  children: ReactNode;
}

export function BulkResolve({ payments, children }: BulkResolveProps): ReactNode {
  const [ticked, setTicked] = useState<string[]>([]);
  const chosen = payments.filter(({ id }) => ticked.includes(id));
  const totalMicros = chosen.reduce((total, { amountUsd }) => total + usd(amountUsd), 0);
  const firstLapse = Math.min(...(chosen.length > 0 ? chosen : payments).map(({ mayLandUntil }) => mayLandUntil));
  const summary = `${plural(chosen.length, "payment")}, ${formatUsd(totalMicros)}`;
  return (
    <Ticked value={[ticked, setTicked]}>
      <div className="flex flex-wrap items-center gap-2 border-b bg-canvas gutter py-2.5">
        <div className="grow">
          <Checkbox
            label={<>Select all {chosen.length > 0 && <span className="text-muted">· {summary}</span>}</>}
            checked={chosen.length === payments.length}
            onChange={(event) => setTicked(event.target.checked ? payments.map(({ id }) => id) : [])}
          />
        </div>
        <div className="flex flex-wrap gap-2">
          <ActionButton
            label="Ask again"
            size="sm"
            disabled={chosen.length === 0}
            path="/api/receipts/recheck"
            body={{ ids: chosen.map(({ id }) => id) }}
            done={toldOfAll}
            confirm={{
              title: `Ask again: ${summary}?`,
              description: "Each is asked about under its first idempotency key, so none can be paid twice.",
              action: "Ask again",
            }}
          />
          {ANSWERS.map(([answer, label]) => (
            <From key={answer} at={answer === "not_paid" ? firstLapse : undefined}>
              <ActionButton
                label={label}
                size="sm"
                disabled={chosen.length === 0}
                path="/api/receipts/resolve"
                body={{ ids: chosen.map(({ id }) => id), answer }}
                done={(reply: Resolved) => outcomeOf(answer, reply)}
                confirm={{ title: `${label}: ${summary}?`, description: RESOLVE_WARNINGS[answer], action: label }}
              />
            </From>
          ))}
        </div>
      </div>
      {children}
    </Ticked>
  );
}

export function SelectPayment({ id, payeeName }: { id: string; payeeName: string }): ReactNode {
  const [ticked, setTicked] = use(Ticked);
  return (
    <label className="relative z-10 grid tap place-content-center">
      <input
        type="checkbox"
        aria-label={`Select the payment to ${payeeName}`}
        checked={ticked.includes(id)}
        onChange={(event) => setTicked(event.target.checked ? [...ticked, id] : ticked.filter((other) => other !== id))}
        className="size-4"
      />
    </label>
  );
}
