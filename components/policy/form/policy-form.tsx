"use client";

import { type FormEvent, type ReactNode, useState } from "react";
import { usePreview } from "@/components/policy/use-preview";
import { Button } from "@/components/ui/button";
import { Card } from "@/components/ui/card";
import { Checkbox, Field, Input, Select } from "@/components/ui/field";
import { Notice } from "@/components/ui/notice";
import { messageOf } from "@/lib/core/errors";
import { type Policy, RESET_PERIODS } from "@/lib/ladder/policy";
import { type Setting, SETTINGS } from "@/lib/policy/settings";
import { AgentsSection, BudgetsSection, PayeesSection, ReserveFloors, type SectionProps } from "./list-sections";
import { type FormValues, policyFrom, settingsIn, valuesOf } from "./values";

const GRID = "grid gap-4 sm:grid-cols-2 lg:grid-cols-3";
const UNITS: Record<Setting["unit"], string> = { usd: " ($)", minutes: " (minutes)", count: "", factor: " (×)" };

function SettingFields({ block, values, update }: SectionProps & { block: string }): ReactNode {
  return settingsIn(block).map((path) => {
    const { label, hint, unit, optional }: Setting = SETTINGS[path];
    return (
      <Field key={path} label={label + UNITS[unit]} hint={hint}>
        <Input
          inputMode="decimal"
          placeholder={optional ? "None" : "Default"}
          value={values.settings[path]}
          onChange={({ target }) => update({ settings: { ...values.settings, [path]: target.value } })}
        />
      </Field>
    );
  });
}

export function PolicyForm({ policy, version }: { policy: Policy; version: number }): ReactNode {
  // A live refresh may bring a newer version. The form stays tied to the one it was filled from, and is then refused.
  const [baseVersion] = useState(version);
  const [values, setValues] = useState(() => valuesOf(policy));
  const [problem, setProblem] = useState<string>();
  const { open, pending } = usePreview(setProblem);
  const section = { values, update: (fields: Partial<FormValues>) => setValues({ ...values, ...fields }) };
  function submit(event: FormEvent): void {
    event.preventDefault();
    setProblem(undefined);
    try {
      void open("preview", { policy: policyFrom(values), baseVersion });
    } catch (error) {
      setProblem(messageOf(error));
    }
  }
  return (
    <form onSubmit={submit} className="flex flex-col gap-5">
      <Card title="Limits">
        <div className={GRID}>
          <SettingFields block="" {...section} />
          <Field label="Allowance resets" hint="In UTC. A week starts on Monday.">
            <Select value={values.resetPeriod} onChange={({ target }) => section.update({ resetPeriod: target.value })}>
              {RESET_PERIODS.map((period) => (
                <option key={period}>{period}</option>
              ))}
            </Select>
          </Field>
        </div>
      </Card>
      <PayeesSection {...section} />
      <AgentsSection {...section} />
      <BudgetsSection {...section} />
      <Card title="Auto-pause">
        <Checkbox checked={values.autoPause} onChange={({ target }) => section.update({ autoPause: target.checked })}>
          Pause an agent that is blocked too often or suddenly spends far more
        </Checkbox>
        {values.autoPause && (
          <div className={`${GRID} mt-4`}>
            <SettingFields block="autoPause." {...section} />
          </div>
        )}
      </Card>
      <Card title="Supplier payouts">
        <div className={`${GRID} mb-4`}>
          <SettingFields block="payouts." {...section} />
          <Field label="Funding sources" hint="Wallets that may be sold for a replacement, in order.">
            <Input
              value={values.fundingSources}
              onChange={({ target }) => section.update({ fundingSources: target.value })}
            />
          </Field>
        </div>
        <ReserveFloors {...section} />
      </Card>
      <div className="sticky bottom-3 space-y-3 rounded-xl border bg-surface p-3 shadow-float">
        {problem && <Notice tone="bad">{problem}</Notice>}
        <div className="flex items-center gap-3">
          <Button type="submit" variant="primary" pending={pending}>
            Preview changes
          </Button>
          <p className="text-[0.8125rem] text-muted">Nothing changes until you apply the preview.</p>
        </div>
      </div>
    </form>
  );
}
