"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api";
import { messageOf } from "@/lib/common/errors";
import { Button, type ButtonLook } from "./button";
import { Dialog, DialogActions } from "./dialog";
import { plural } from "./format";
import { toast } from "./toast";
import { useAction } from "./use-action";

interface Batch {
  paths: string[];
  body?: Record<string, unknown>;
  confirm: { title: string; description: string; action: string };
}

async function sendAll({ paths, body }: Batch): Promise<void> {
  const failures: string[] = [];
  for (const path of paths) await callApi("POST", path, body).catch((cause) => failures.push(messageOf(cause)));
  const done = `Done for ${plural(paths.length - failures.length, "payment")}.`;
  if (failures.length === 0) toast(done);
  else toast(`${done} ${failures.length} failed: ${failures[0]}`, "bad");
}

/** The same call for several payments, one after another. One that fails does not stop the rest. */
export function BulkButton({
  paths,
  body,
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
      <Button
        {...look}
        disabled={paths.length === 0}
        pending={pending}
        onClick={() => setBatch({ paths, body, confirm })}
      >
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
