"use client";

import { ActionButton, type Call, type Outcome, PasskeyError, type Trigger, callApi } from "@/components/actions";
import { type Confirmation, plural } from "@/components/ui";
import { messageOf } from "@/lib/core/errors";
import type { Receipt } from "@/lib/payments/receipts/schema";
import type { ReactNode } from "react";

/** One call after another. One that fails does not stop the rest, unless the passkey was withheld. */
async function callEach(calls: Call[]): Promise<Outcome> {
  const failures: string[] = [];
  const replies: Partial<Receipt>[] = [];
  for (const call of calls) {
    try {
      replies.push(await callApi(call));
    } catch (error) {
      failures.push(messageOf(error));
      if (error instanceof PasskeyError) break;
    }
  }
  const done = `Done for ${replies.length} of ${plural(calls.length, "payment")}.`;
  if (failures.length > 0) return { message: `${done} ${failures.at(-1)}`, tone: "bad" };
  const unconfirmed = replies.filter(({ status }) => status === "payment_unknown").length;
  if (unconfirmed > 0) return { message: `Still unconfirmed: ${plural(unconfirmed, "payment")}.`, tone: "warn" };
  return { message: `Done for ${plural(calls.length, "payment")}.` };
}

export function BulkButton({ calls, ...button }: Trigger & { calls: Call[]; confirm: Confirmation }): ReactNode {
  return (
    <ActionButton
      {...button}
      disabled={calls.length === 0}
      send={() => callEach(calls)}
      done={(outcome: Outcome) => outcome}
    />
  );
}
