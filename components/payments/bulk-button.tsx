"use client";

import { ActionButton, type Call, type Outcome, PasskeyError, type Trigger, callApi } from "@/components/actions";
import { whatHappenedToAll } from "@/components/receipt/what-happened";
import type { Confirmation } from "@/components/ui";
import { messageOf } from "@/lib/core/errors";
import type { Refused } from "@/lib/http/routes/decisions";
import type { Receipt } from "@/lib/payments/receipts/schema";
import type { ReactNode } from "react";

/** One call after another. One that fails does not stop the rest, unless the passkey was withheld. */
async function callEach(calls: Call[]): Promise<Outcome> {
  const receipts: Receipt[] = [];
  const refusals: string[] = [];
  for (const [place, call] of calls.entries()) {
    try {
      receipts.push(await callApi(call));
    } catch (error) {
      if (error instanceof PasskeyError)
        return whatHappenedToAll(receipts, [...refusals, ...calls.slice(place).map(() => error.message)]);
      refusals.push(messageOf(error));
    }
  }
  return whatHappenedToAll(receipts, refusals);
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

interface ApproveAllProps {
  payments: { id: string; terms: string }[];
  confirm: Confirmation;
}

export function toldOfAll({ receipts, refused }: { receipts: Receipt[]; refused: Refused }): Outcome {
  return whatHappenedToAll(
    receipts,
    refused.map(({ error }) => error),
  );
}

export function ApproveAll({ payments, confirm }: ApproveAllProps): ReactNode {
  return (
    <ActionButton
      label="Approve all"
      path="/api/stepup?wait=3"
      body={{ payments }}
      confirm={confirm}
      done={toldOfAll}
    />
  );
}
