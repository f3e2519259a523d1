"use client";

import { useRouter } from "next/navigation";
import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api";
import { Button, type ButtonLook } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { useAction } from "@/components/ui/use-action";

interface FormProps {
  path: string;
  /** Labels the button that sends. */
  action: string;
  /** Sent along with the fields, as it was when the form opened. */
  fixed?: Record<string, unknown>;
  /** Gathers the ticked checkboxes under this key. */
  flagsAs?: string;
  /** Goes to this path, followed by the id in the reply. */
  opens?: string;
  done?: string;
  children: ReactNode;
}

function bodyOf(form: HTMLFormElement, flagsAs: string | undefined): Record<string, unknown> {
  const body: Record<string, unknown> = {};
  const flags: Record<string, boolean> = {};
  for (const { name, type, value, checked } of form.querySelectorAll<HTMLInputElement>("[name]")) {
    if (type === "checkbox") flags[name] = checked;
    else if (value !== "") body[name] = type === "number" ? Number(value) : value;
  }
  return flagsAs ? { ...body, [flagsAs]: flags } : body;
}

/** Posts its named fields. A refusal is shown in place, and what was typed stays. */
export function DialogForm({
  path,
  action,
  fixed,
  flagsAs,
  opens,
  done,
  onClose,
  children,
}: FormProps & { onClose(): void }): ReactNode {
  const router = useRouter();
  const { run, pending, error } = useAction();
  // The page behind refreshes by itself, and the fields do not.
  const [opened] = useState(fixed);

  async function send(form: HTMLFormElement): Promise<void> {
    const body = { ...bodyOf(form, flagsAs), ...opened };
    const reply = await callApi<{ id?: string; duplicate?: boolean }>("POST", path, body);
    onClose();
    if (reply.duplicate) toast("That was entered before. Nothing new was sent.");
    else if (done) toast(done);
    if (opens) router.push(`${opens}${reply.id}`);
  }

  return (
    <form
      className="space-y-4"
      onSubmit={(event) => {
        event.preventDefault();
        const form = event.currentTarget;
        void run(() => send(form));
      }}
    >
      {children}
      {error && <Notice tone="bad">{error}</Notice>}
      <DialogActions>
        <Button onClick={onClose}>Go back</Button>
        <Button type="submit" variant="primary" pending={pending}>
          {action}
        </Button>
      </DialogActions>
    </form>
  );
}

/** A button that opens a form. Its props are plain data, so a server component can render it. */
export function FormButton({ label, variant, size, ...form }: FormProps & ButtonLook & { label: string }): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button variant={variant} size={size} onClick={() => setOpen(true)}>
        {label}
      </Button>
      <Dialog open={open} onClose={close} title={label}>
        <DialogForm {...form} onClose={close} />
      </Dialog>
    </>
  );
}

export function ReasonField({ optional }: { optional?: boolean }): ReactNode {
  return (
    <Field
      label={optional ? "Reason (optional)" : "Reason"}
      hint="What you checked, and with whom. It is kept in the ledger."
    >
      <Textarea name="reason" rows={3} maxLength={1000} required={!optional} />
    </Field>
  );
}
