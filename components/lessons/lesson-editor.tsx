"use client";

import { type ReactNode, useId, useState } from "react";
import { callApi } from "@/components/api";
import { Button, type ButtonLook } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Checkbox, Field, Input, Select, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { useAction } from "@/components/ui/use-action";
import { type Lesson, SEVERITIES } from "@/lib/lessons/lesson";
import { SEVERITY_LOOKS } from "./severity";

interface Draft {
  start?: Partial<Lesson>;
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
const CODE = { className: "font-mono", autoCapitalize: "none", spellCheck: false };

function LessonForm({ start = {}, editing, onClose }: Draft & { onClose(): void }): ReactNode {
  const { run, pending, error } = useAction();
  const suggestions = useId();
  // A redacting lesson's patterns are never sent to the browser, so leaving one empty keeps it.
  const hidden = editing !== undefined && start.redact;
  const kept = hidden ? "Hidden. Leave empty to keep it." : undefined;

  async function save(form: FormData): Promise<void> {
    const given = [...form].filter(
      ([name, value]) => !(hidden && value === "" && ["pattern", "unless"].includes(name)),
    );
    const lesson = { ...Object.fromEntries(given), redact: form.has("redact") };
    if (editing === undefined) await callApi("POST", "/api/lessons", lesson);
    else await callApi("PATCH", `/api/lessons/${encodeURIComponent(editing)}`, lesson);
    toast("Lesson saved.");
    onClose();
  }

  return (
    <form
      className="grid gap-3 sm:grid-cols-2"
      onSubmit={(event) => {
        event.preventDefault();
        const form = new FormData(event.currentTarget);
        void run(() => save(form));
      }}
    >
      <Field label="Name">
        <Input
          name="id"
          defaultValue={start.id}
          disabled={editing !== undefined}
          required
          maxLength={80}
          placeholder="no-gift-cards"
          {...CODE}
        />
      </Field>
      <Field label="When it matches">
        <Select name="severity" defaultValue={start.severity ?? "ask"}>
          {SEVERITIES.map((severity) => (
            <option key={severity} value={severity}>
              {SEVERITY_LOOKS[severity].effect}
            </option>
          ))}
        </Select>
      </Field>
      <Field label="Pattern" hint="A regular expression, in any case." className="sm:col-span-2">
        <Input
          name="pattern"
          defaultValue={hidden ? "" : start.pattern}
          required={!hidden}
          placeholder={kept ?? "gift ?card"}
          {...CODE}
        />
      </Field>
      <Field label="Look in">
        <Input name="field" defaultValue={start.field} list={suggestions} placeholder="Every text" {...CODE} />
      </Field>
      <Field label="Unless it also matches">
        <Input name="unless" defaultValue={hidden ? "" : start.unless} placeholder={kept ?? "Optional"} {...CODE} />
      </Field>
      <Field label="Lesson" hint="The agent reads this, and the receipt keeps it." className="sm:col-span-2">
        <Textarea name="lesson" rows={3} defaultValue={start.lesson} required />
      </Field>
      <Field label="Where it was learned" className="sm:col-span-2">
        <Input name="source" defaultValue={start.source} placeholder="Optional" />
      </Field>
      <div className="space-y-3 sm:col-span-2">
        <Checkbox name="redact" defaultChecked={start.redact}>
          It matches secrets, so keep the matched text out of receipts
        </Checkbox>
        {error && <Notice tone="bad">{error}</Notice>}
        <DialogActions>
          <Button onClick={onClose}>Cancel</Button>
          <Button type="submit" variant="primary" pending={pending}>
            Save lesson
          </Button>
        </DialogActions>
      </div>
      <datalist id={suggestions}>
        {COMMON_FIELDS.map((field) => (
          <option key={field} value={field} />
        ))}
      </datalist>
    </form>
  );
}

/** A button that opens the form for a new or a saved lesson. */
export function LessonEditor({
  start,
  editing,
  children,
  ...look
}: Draft & ButtonLook & { children: ReactNode }): ReactNode {
  const [open, setOpen] = useState(false);
  const close = (): void => setOpen(false);
  return (
    <>
      <Button {...look} onClick={() => setOpen(true)}>
        {children}
      </Button>
      <Dialog open={open} onClose={close} title={editing === undefined ? "New lesson" : "Edit lesson"}>
        <LessonForm start={start} editing={editing} onClose={close} />
      </Dialog>
    </>
  );
}
