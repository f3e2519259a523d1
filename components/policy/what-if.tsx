"use client";

import { type FormEvent, type ReactNode, useId, useState } from "react";
import { callApi } from "@/components/api";
import { Badge } from "@/components/ui/badge";
import { Button } from "@/components/ui/button";
import { CODE_LABELS } from "@/components/ui/code-labels";
import { Disclosure } from "@/components/ui/details";
import { Field, Input, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import type { Judgement } from "@/lib/ladder/judge";

type Answer = Pick<Judgement, "outcome" | "plannedTier" | "codes" | "reasons">;

const HEADLINES = [
  "It would be paid at once",
  "It would go to the task check",
  "It would go to the review panel",
  "It would need your approval",
];

/** The box asks for little, and fills in what an intent must have but tier 0 can do without. */
function intentFrom(form: FormData): Record<string, string> {
  const given = Object.fromEntries(
    [...form].map(([name, value]) => [name, String(value).trim()]).filter(([, value]) => value),
  );
  const purpose = given.purpose ?? "A test";
  return { payeeName: given.payee, agentTask: purpose, category: purpose.slice(0, 100), purpose, ...given };
}

function Verdict({ answer: { outcome, plannedTier, codes, reasons } }: { answer: Answer }): ReactNode {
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
          <Badge key={code} title={code}>
            {CODE_LABELS[code]}
          </Badge>
        ))}
      </p>
    </Notice>
  );
}

export function WhatIf({ agents }: { agents: string[] }): ReactNode {
  const [answer, setAnswer] = useState<Answer>();
  const { run, pending, error } = useAction();
  const agentList = useId();
  function submit(event: FormEvent<HTMLFormElement>): void {
    event.preventDefault();
    const intent = intentFrom(new FormData(event.currentTarget));
    setAnswer(undefined);
    void run(async () => setAnswer(await callApi<Answer>("POST", "/api/policy/test", intent)));
  }
  return (
    <form onSubmit={submit} onChange={() => setAnswer(undefined)} className="space-y-3">
      <div className="grid grid-cols-2 gap-3">
        <Field label="Agent">
          <Input name="agentId" required list={agentList} defaultValue={agents[0]} />
        </Field>
        <Field label="Amount ($)">
          <Input name="amountUsd" required inputMode="decimal" placeholder="12.50" />
        </Field>
      </div>
      <datalist id={agentList}>
        {agents.map((agent) => (
          <option key={agent} value={agent} />
        ))}
      </datalist>
      <Field label="Payee">
        <Input name="payee" required placeholder="vendor.example" autoCapitalize="none" />
      </Field>
      <Field label="What it is for">
        <Input name="purpose" placeholder="Search API credits" />
      </Field>
      <Disclosure summary="More fields">
        <div className="space-y-3">
          <Field label="Vendor's name">
            <Input name="payeeName" />
          </Field>
          <Field label="URL">
            <Input name="url" type="url" />
          </Field>
          <Field label="Mandate id">
            <Input name="mandateId" />
          </Field>
          <Field label="Vendor's text">
            <Textarea name="vendorText" rows={2} />
          </Field>
        </div>
      </Disclosure>
      <Button type="submit" pending={pending}>
        Test it
      </Button>
      {error && <Notice tone="bad">{error}</Notice>}
      {answer && <Verdict answer={answer} />}
    </form>
  );
}
