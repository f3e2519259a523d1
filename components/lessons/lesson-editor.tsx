"use client";

import type { Trigger } from "@/components/actions";
import { Checkbox, Field, FormButton } from "@/components/form";
import { type Lesson, SEVERITIES } from "@/lib/lessons/lesson";
import type { ReactNode } from "react";
import { SEVERITY_LOOKS } from "./severity";

interface LessonEditorProps extends Trigger {
  label: string;
  start?: Partial<Lesson> & { revision?: string };
  /** The id of the saved lesson that is being changed. */
  editing?: string;
}

const COMMON_FIELDS = [
  "payee",
  "payeeName",
  "category",
  "purpose",
  "agentId",
  "agentTask",
  "amountUsd",
  "url",
  "vendorText",
];
const EFFECTS = Object.fromEntries(SEVERITIES.map((severity) => [severity, SEVERITY_LOOKS[severity].effect]));

/** A button that opens the form for a new or a saved lesson. */
export function LessonEditor({ start, editing, ...trigger }: LessonEditorProps): ReactNode {
  // A redacting lesson's patterns are never sent to the browser, so leaving one empty keeps it.
  const hidden = editing !== undefined && start?.redact;
  const kept = hidden ? "Hidden. Leave empty to keep it." : undefined;
  const change = editing !== undefined && {
    title: "Edit lesson",
    method: "PATCH" as const,
    path: `/api/lessons/${encodeURIComponent(editing)}`,
    body: { revision: start?.revision },
    toBody: (values: object) => ({ field: "", source: "", ...(!hidden && { unless: "" }), ...values }),
  };
  return (
    <FormButton
      {...trigger}
      title="New lesson"
      submit="Save lesson"
      path="/api/lessons"
      initial={{ severity: "ask", ...start, ...(hidden && { pattern: "", unless: "" }) }}
      done="Lesson saved."
      {...change}
    >
      <div className="grid gap-3 sm:grid-cols-2">
        <Field name="id" label="Name" placeholder="no-gift-cards" maxLength={80} disabled={!!change} code required />
        <Field name="severity" label="When it matches" options={EFFECTS} />
      </div>
      <Field
        name="pattern"
        label="Pattern"
        hint="A regular expression, in any case."
        placeholder={kept ?? "gift ?card"}
        code
        required={!hidden}
      />
      <div className="grid gap-3 sm:grid-cols-2">
        <Field name="field" label="Look in" suggest={COMMON_FIELDS} placeholder="Every text" code />
        <Field name="unless" label="Unless it also matches" placeholder={kept ?? "Optional"} code />
      </div>
      <Field name="lesson" label="Lesson" hint="The agent reads this, and the receipt keeps it." rows={3} required />
      <Field name="source" label="Where it was learned" placeholder="Optional" />
      <Checkbox name="redact" label="It matches secrets, so keep the matched text out of receipts" />
    </FormButton>
  );
}
