"use client";

import { Field, FormButton } from "@/components/form";
import { DAY, HOUR, isoTime } from "@/lib/core/time";
import { Plus } from "lucide-react";
import type { ReactNode } from "react";

const LIFETIMES = {
  [HOUR]: "1 hour",
  [DAY]: "1 day",
  [7 * DAY]: "7 days",
  [30 * DAY]: "30 days",
  [90 * DAY]: "90 days",
};

function withExpiry({ lifetime, ...mandate }: { lifetime: number }): object {
  return { ...mandate, expiresAt: isoTime(Date.now() + lifetime) };
}

export function MandateForm(): ReactNode {
  return (
    <FormButton
      label="New mandate"
      icon={<Plus aria-hidden />}
      size="sm"
      title="Issue a mandate"
      submit="Issue mandate"
      path="/api/mandates"
      initial={{ lifetime: 7 * DAY }}
      toBody={withExpiry}
      done="Issued. The agent sees it among its limits."
    >
      <Field name="agentId" label="Agent" suggest="agents" knownAgent required />
      <Field
        name="task"
        label="Task"
        hint="Purchases are judged against these words, not the agent's own."
        placeholder="Transcribe this week's customer calls"
        rows={2}
        maxLength={500}
        required
      />
      <div className="grid grid-cols-2 gap-3">
        <Field name="maxUsd" label="Total ($)" kind="usd" placeholder="50" required />
        <Field name="lifetime" label="Lasts" kind="number" options={LIFETIMES} />
      </div>
      <Field
        name="payees"
        label="Only these payees"
        hint="Leave it empty to allow any that the policy does."
        kind="words"
        suggest="payees"
      />
    </FormButton>
  );
}
