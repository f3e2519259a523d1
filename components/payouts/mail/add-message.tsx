"use client";

import { useAction } from "@/components/actions";
import { Field, Form } from "@/components/form";
import { Button } from "@/components/ui";
import type { ChangeEvent } from "react";
import { type ReactNode, useRef } from "react";

export function AddMessage({ path }: { path: string }): ReactNode {
  const { run, pending } = useAction();
  const picker = useRef<HTMLInputElement>(null);
  function upload({ target }: ChangeEvent<HTMLInputElement>): void {
    const file = target.files?.[0];
    if (file) run({ path: `${path}/eml`, body: file });
    target.value = "";
  }
  const uploadButton = (
    <Button variant="ghost" pending={pending} onClick={() => picker.current?.click()}>
      Upload an .eml
    </Button>
  );
  return (
    <div className="print:hidden">
      <Form submit="Add to inbox" path={path} resets aside={uploadButton}>
        <Field name="from" label="Sender's address (optional)" inputMode="email" autoComplete="off" />
        <Field name="text" label="Supplier's message" rows={3} required />
      </Form>
      <input ref={picker} type="file" accept=".eml,message/rfc822" hidden onChange={upload} />
    </div>
  );
}
