import type { ReactNode } from "react";
import { ActionButton } from "@/components/ui/action-button";
import { Card } from "@/components/ui/card";
import { Field, Select } from "@/components/ui/field";
import { openAttempt } from "@/lib/payouts/incidents/facts";
import type { IncidentView } from "@/lib/payouts/views/incident";
import { FAILURES } from "@/lib/payouts/decide/playbook";
import { FormButton } from "./form-button";
import { BankLabel, incidentPath } from "./labels";

export function Simulator({ view, mode }: { view: IncidentView; mode: string }): ReactNode {
  const open = openAttempt(view);
  if (!open?.transferId) return null;
  const path = incidentPath(view.incident, "simulate");
  const paid = open.state === "paid";
  return (
    <Card title="Play the bank" description="No real money moves." actions={<BankLabel mode={mode} />}>
      <div className="flex flex-wrap gap-2">
        {!paid && open.bankStatus !== "SENT" && (
          <ActionButton size="sm" path={path} body={{ status: "SENT" }}>
            Mark sent
          </ActionButton>
        )}
        {!paid && (
          <ActionButton size="sm" path={path} body={{ status: "PAID" }}>
            Mark paid
          </ActionButton>
        )}
        <FormButton
          size="sm"
          label={paid ? "Return it late" : "Fail the transfer"}
          action="Fail it"
          path={path}
          fixed={{ status: "FAILED" }}
        >
          <Field label="Failure">
            <Select name="failureType" defaultValue="CHANNEL_TIMEOUT">
              {[...new Set(FAILURES.map(({ type }) => type))].map((type) => (
                <option key={type} value={type}>
                  {type.charAt(0) + type.slice(1).toLowerCase().replaceAll("_", " ")}
                </option>
              ))}
            </Select>
          </Field>
        </FormButton>
      </div>
    </Card>
  );
}
