"use client";

import { FileButton } from "@/components/actions";
import { Field, Form } from "@/components/form";
import type { ReactNode } from "react";

export function AddMessage({ path }: { path: string }): ReactNode {
  const upload = (
    <FileButton
      label="Upload an .eml"
      variant="ghost"
      accept=".eml,message/rfc822"
      actionFor={(body) => ({ path: `${path}/eml`, body })}
    />
  );
  return (
    <div className="print:hidden">
      <Form submit="Add to inbox" path={path} resets aside={upload}>
        <Field name="from" label="Sender's address (optional)" inputMode="email" autoComplete="off" />
        <Field name="text" label="Supplier's message" rows={3} required />
      </Form>
    </div>
  );
}
