"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api";
import { messageOf } from "@/lib/core/errors";
import { Button, type ButtonLook } from "./button";
import { Dialog, DialogActions } from "./dialog";
import { plural } from "./format";
import { toast } from "./toast";
import { useAction } from "./use-action";

interface Batch {
  calls: { path: string; body?: Record<string, unknown> }[];
  confirm: { title: string; description: string; action: string };
}

async function sendAll({ calls }: Batch): Promise<void> {
  const failures: string[] = [];
  for (const { path, body } of calls)
    await callApi("POST", path, body).catch((cause) => failures.push(messageOf(cause)));
  const done = `Done for ${plural(calls.length - failures.length, "payment")}.`;
  if (failures.length === 0) toast(done);
  else toast(`${done} ${failures.length} failed: ${failures[0]}`, "bad");
}

/** A call for each of several payments, one after another. One that fails does not stop the rest. */
export function BulkButton({
  calls,
  confirm,
  children,
  ...look
}: Batch & ButtonLook & { children: ReactNode }): ReactNode {
  // Held from the first click: a live refresh must not add payments to what the owner is confirming.
  const [batch, setBatch] = useState<Batch>();
  const { run, pending } = useAction();
  const close = (): void => setBatch(undefined);
  return (
    <>
      <Button {...look} disabled={calls.length === 0} pending={pending} onClick={() => setBatch({ calls, confirm })}>
        {children}
      </Button>
      {batch && (
        <Dialog open onClose={close} title={batch.confirm.title}>
          <p className="text-muted">{batch.confirm.description}</p>
          <DialogActions>
            <Button onClick={close}>Go back</Button>
            <Button variant="primary" pending={pending} onClick={() => run(() => sendAll(batch)).then(close)}>
              {batch.confirm.action}
            </Button>
          </DialogActions>
        </Dialog>
      )}
    </>
  );
}
