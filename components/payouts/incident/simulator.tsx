import { ActionButton } from "@/components/actions";
import { Field, FormButton } from "@/components/form";
import { incidentPath } from "@/components/payouts/labels";
import { Card, MockLabel } from "@/components/ui";
import { FAILURES } from "@/lib/payouts/decide/playbook";
import { openAttempt } from "@/lib/payouts/incidents/facts";
import type { IncidentView } from "@/lib/payouts/views/incident";
import type { ReactNode } from "react";

const FAILURE_LABELS = Object.fromEntries(
  FAILURES.map(({ type }) => [type, type.charAt(0) + type.slice(1).toLowerCase().replaceAll("_", " ")]),
);

export function Simulator({ view, mode }: { view: IncidentView; mode: string }): ReactNode {
  const open = openAttempt(view);
  if (!open?.transferId) return null;
  const path = incidentPath(view.incident, "simulate");
  const paid = open.state === "paid";
  return (
    <Card title="Play the bank" description="No real money moves." actions={<MockLabel mode={mode} />}>
      <div className="flex flex-wrap gap-2">
        {!paid && open.bankStatus !== "SENT" && (
          <ActionButton label="Mark sent" size="sm" path={path} body={{ status: "SENT" }} />
        )}
        {!paid && <ActionButton label="Mark paid" size="sm" path={path} body={{ status: "PAID" }} />}
        <FormButton
          size="sm"
          label={paid ? "Return it late" : "Fail the transfer"}
          submit="Fail it"
          path={path}
          body={{ status: "FAILED" }}
          initial={{ failureType: "CHANNEL_TIMEOUT" }}
        >
          <Field name="failureType" label="Failure" options={FAILURE_LABELS} />
        </FormButton>
      </div>
    </Card>
  );
}
