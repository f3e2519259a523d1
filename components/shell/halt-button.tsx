"use client";

import { OctagonPause } from "lucide-react";
import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field, Input } from "@/components/ui/field";
import { useAction } from "@/components/ui/use-action";

export function HaltButton(): ReactNode {
  const [open, setOpen] = useState(false);
  const [reason, setReason] = useState("");
  const { run, pending, error } = useAction();
  return (
    <>
      <Button variant="danger" size="sm" onClick={() => setOpen(true)}>
        <OctagonPause aria-hidden /> Halt
      </Button>
      <Dialog open={open} onClose={() => setOpen(false)} title="Halt all payments?">
        <p className="text-muted">
          No payment, transfer or paid check starts until you resume. Payments under way are parked, and judged again
          when you do.
        </p>
        <form
          className="space-y-4"
          onSubmit={async (event) => {
            event.preventDefault();
            if (await run(() => callApi("POST", "/api/halt", { reason: reason.trim() || undefined }))) setOpen(false);
          }}
        >
          <Field label="Reason (optional)" error={error}>
            <Input dir="auto" maxLength={200} value={reason} onChange={(event) => setReason(event.target.value)} />
          </Field>
          <DialogActions>
            <Button onClick={() => setOpen(false)}>Go back</Button>
            <Button type="submit" variant="primary" pending={pending}>
              Halt everything
            </Button>
          </DialogActions>
        </form>
      </Dialog>
    </>
  );
}
