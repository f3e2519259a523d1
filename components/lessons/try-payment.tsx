"use client";

import { Field, Form } from "@/components/form";
import { Mono, Notice } from "@/components/ui";
import type { LessonTrial } from "@/lib/http/routes/lessons";
import type { ReactNode } from "react";
import { SEVERITY_LOOKS, SeverityBadge } from "./severity";

function Result({ outcome, fired }: LessonTrial): ReactNode {
  if (outcome === "none") return <Notice>No lesson fires. The policy still applies.</Notice>;
  return (
    <Notice title={SEVERITY_LOOKS[outcome].effect}>
      <ul className="mt-1 space-y-1 wrap-anywhere">
        {fired.map(({ id, severity, matched }, place) => (
          <li key={place}>
            <SeverityBadge severity={severity} /> {id}{" "}
            {matched && (
              <>
                on <Mono>{matched}</Mono>
              </>
            )}
          </li>
        ))}
      </ul>
    </Notice>
  );
}

export function TryPayment(): ReactNode {
  return (
    <Form submit="Try it" path="/api/lesson-trials" show={(trial: LessonTrial) => <Result {...trial} />}>
      <div className="grid grid-cols-2 gap-3">
        <Field name="payee" label="Payee" suggest="payees" />
        <Field name="payeeName" label="Its name" />
        <Field name="amountUsd" label="Amount ($)" kind="usd" />
        <Field name="agentId" label="Agent" suggest="agents" />
        <Field name="agentTask" label="Task" />
        <Field name="category" label="Category" />
        <Field name="purpose" label="Purpose" />
        <Field name="vendorText" label="Vendor's text" />
        <Field name="url" label="URL" code />
        <Field name="method" label="Method" placeholder="GET" code />
      </div>
    </Form>
  );
}
