import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Checkbox } from "@/components/ui/field";
import { evidenceSchema } from "@/lib/payouts/decide/evidence";
import type { IncidentView } from "@/lib/payouts/views/incident";
import { FormButton, ReasonField } from "./form-button";
import { incidentPath } from "./labels";

export function EvidenceCard({
  view: { incident, evidence },
  canAct,
}: {
  view: IncidentView;
  canAct: boolean;
}): ReactNode {
  const flags = evidenceSchema.keyof().options.map((name) => ({ name, text: evidenceSchema.shape[name].description }));
  const raised = flags.filter(({ name }) => evidence[name]);
  const edit = canAct && (
    <FormButton
      label="Enter evidence"
      size="sm"
      action="Save"
      path={incidentPath(incident, "evidence")}
      fixed={{ seen: evidence }}
      flagsAs="evidence"
      done="Evidence saved"
    >
      <p className="text-muted">Your entry replaces all earlier evidence. Nothing else can clear a finding.</p>
      <div className="space-y-2">
        {flags.map(({ name, text }) => (
          <Checkbox key={name} name={name} defaultChecked={evidence[name]}>
            {text}
          </Checkbox>
        ))}
      </div>
      <ReasonField />
    </FormButton>
  );
  return (
    <Card title="Evidence" actions={edit}>
      {raised.length === 0 ? (
        <p className="text-muted">No findings from the supplier’s side.</p>
      ) : (
        <ul className="list-disc space-y-1 pl-4">
          {raised.map(({ name, text }) => (
            <li key={name}>{text}</li>
          ))}
        </ul>
      )}
    </Card>
  );
}
