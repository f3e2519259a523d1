"use client";

import { Plus } from "lucide-react";
import { type FormEvent, type ReactNode, useId, useState } from "react";
import { callApi } from "@/components/api";
import { Button } from "@/components/ui/button";
import { Dialog, DialogActions } from "@/components/ui/dialog";
import { Field, Input, Select, Textarea } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { toast } from "@/components/ui/toast";
import { useAction } from "@/components/ui/use-action";
import { DAY, HOUR, isoTime } from "@/lib/core/time";

const LIFETIMES = { "1 hour": HOUR, "1 day": DAY, "7 days": 7 * DAY, "30 days": 30 * DAY, "90 days": 90 * DAY };

function requestFrom(form: FormData): object {
  const payees = String(form.get("payees"))
    .split(/[\s,;]+/)
    .filter(Boolean);
  return {
    agentId: form.get("agentId"),
    task: form.get("task"),
    maxUsd: String(form.get("maxUsd")).replace(/^\s*\$/, ""),
    expiresAt: isoTime(Date.now() + Number(form.get("lifetime"))),
    payees: payees.length > 0 ? payees : undefined,
  };
}

export function MandateForm({ agents }: { agents: string[] }): ReactNode {
  const [open, setOpen] = useState(false);
  const { run, pending, error } = useAction();
  const agentList = useId();
  async function submit(event: FormEvent<HTMLFormElement>): Promise<void> {
    event.preventDefault();
    const request = requestFrom(new FormData(event.currentTarget));
    if (!(await run(() => callApi("POST", "/api/mandates", request)))) return;
    setOpen(false);
    toast("Issued. The agent sees it among its limits.");
  }
  return (
    <>
      <Button size="sm" onClick={() => setOpen(true)}>
        <Plus aria-hidden /> New mandate
      </Button>
      <Dialog open={open} onClose={() => setOpen(false)} title="Issue a mandate">
        <form onSubmit={submit} className="space-y-3">
          <Field label="Agent">
            <Input name="agentId" required list={agentList} autoCapitalize="none" />
          </Field>
          <datalist id={agentList}>
            {agents.map((agent) => (
              <option key={agent} value={agent} />
            ))}
          </datalist>
          <Field label="Task" hint="Purchases are judged against these words, not the agent's own.">
            <Textarea
              name="task"
              required
              rows={2}
              maxLength={500}
              placeholder="Transcribe this week's customer calls"
            />
          </Field>
          <div className="grid grid-cols-2 gap-3">
            <Field label="Total ($)">
              <Input name="maxUsd" required inputMode="decimal" placeholder="50" />
            </Field>
            <Field label="Lasts">
              <Select name="lifetime" defaultValue={7 * DAY}>
                {Object.entries(LIFETIMES).map(([label, ms]) => (
                  <option key={ms} value={ms}>
                    {label}
                  </option>
                ))}
              </Select>
            </Field>
          </div>
          <Field label="Only these payees" hint="Leave it empty to allow any that the policy does.">
            <Input name="payees" placeholder="transcribe.example" autoCapitalize="none" />
          </Field>
          {error && <Notice tone="bad">{error}</Notice>}
          <DialogActions>
            <Button onClick={() => setOpen(false)}>Cancel</Button>
            <Button type="submit" variant="primary" pending={pending}>
              Issue mandate
            </Button>
          </DialogActions>
        </form>
      </Dialog>
    </>
  );
}
