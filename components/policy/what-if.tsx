"use client";

import type { ReactNode } from "react";
import { Field, Form } from "@/components/form";
import { Badge, Disclosure, Notice } from "@/components/ui";
import type { Judgement } from "@/lib/ladder/judge";
import { useCodeLabels } from "./code-labels";

type Answer = Pick<Judgement, "outcome" | "plannedTier" | "codes" | "reasons">;

const HEADLINES = [
  "It would be paid at once",
  "It would go to the task check",
  "It would go to the review panel",
  "It would need your approval",
];

/** The box asks for little, and fills in what an intent must have but tier 0 can do without. */
function intentFrom(given: { payee: string; purpose?: string }): object {
  const purpose = given.purpose ?? "A test";
  return { payeeName: given.payee, agentTask: purpose, category: purpose.slice(0, 100), purpose, ...given };
}

function Verdict({ answer: { outcome, plannedTier, codes, reasons } }: { answer: Answer }): ReactNode {
  const labelOf = useCodeLabels();
  const blocked = outcome === "block";
  return (
    <Notice
      tone={blocked ? "bad" : outcome === "pass" ? "good" : "warn"}
      title={blocked ? "It would be blocked" : HEADLINES[plannedTier]}
    >
      {reasons.map((reason) => (
        <p key={reason}>{reason}</p>
      ))}
      <p className="mt-1 flex flex-wrap gap-1 empty:hidden">
        {codes.map((code) => (
          <Badge key={code} label={labelOf(code)} title={code} />
        ))}
      </p>
    </Notice>
  );
}

export function WhatIf({ agentId }: { agentId: string | undefined }): ReactNode {
  return (
    <Form
      submit="Test it"
      path="/api/policy/test"
      initial={{ agentId }}
      toBody={intentFrom}
      show={(answer: Answer) => <Verdict answer={answer} />}
    >
      <div className="grid grid-cols-2 gap-3">
        <Field name="agentId" label="Agent" suggest="agents" required />
        <Field name="amountUsd" label="Amount ($)" kind="usd" placeholder="12.50" required />
      </div>
      <Field name="payee" label="Payee" suggest="payees" placeholder="vendor.example" required />
      <Field name="purpose" label="What it is for" placeholder="Search API credits" />
      <Disclosure summary="More fields">
        <div className="space-y-3">
          <Field name="payeeName" label="Vendor's name" />
          <Field name="url" label="URL" type="url" />
          <Field name="mandateId" label="Mandate id" code />
          <Field name="vendorText" label="Vendor's text" rows={2} />
        </div>
      </Disclosure>
    </Form>
  );
}
