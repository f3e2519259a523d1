"use client";

import { type ReactNode, useState } from "react";
import { callApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Mono } from "@/components/ui/code";
import { Field, Input } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { useAction } from "@/components/ui/use-action";
import type { LessonTrial } from "@/lib/http/routes/lessons";
import { SEVERITY_LOOKS, SeverityBadge } from "./severity";

const LABELS = {
  payee: "Payee",
  amountUsd: "Amount (USD)",
  agentId: "Agent",
  category: "Category",
  purpose: "Purpose",
  vendorText: "Vendor's text",
};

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
  const { run, pending, error } = useAction();
  const [trial, setTrial] = useState<LessonTrial>();
  return (
    <form
      className="grid grid-cols-2 gap-3"
      onChange={() => setTrial(undefined)}
      onSubmit={(event) => {
        event.preventDefault();
        const given = [...new FormData(event.currentTarget)].filter(([, value]) => String(value).trim() !== "");
        void run(async () =>
          setTrial(await callApi<LessonTrial>("POST", "/api/lesson-trials", Object.fromEntries(given))),
        );
      }}
    >
      {Object.entries(LABELS).map(([name, label]) => (
        <Field key={name} label={label}>
          <Input name={name} autoCapitalize="none" />
        </Field>
      ))}
      <div className="col-span-2 space-y-3">
        <Button type="submit" pending={pending}>
          Try it
        </Button>
        {error ? <Notice tone="bad">{error}</Notice> : trial && <Result {...trial} />}
      </div>
    </form>
  );
}
