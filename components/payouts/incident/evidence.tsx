import { Checkbox, FormButton } from "@/components/form";
import { incidentPath } from "@/components/payouts/labels";
import { Card } from "@/components/ui";
import { evidenceSchema } from "@/lib/payouts/decide/evidence";
import type { IncidentView } from "@/lib/payouts/views/incident";
import type { ReactNode } from "react";
import { sayStanding } from "@/components/payouts/outcomes";
import { ReasonField } from "./reason-field";

export function EvidenceCard({ view, canAct }: { view: IncidentView; canAct: boolean }): ReactNode {
  const { incident, evidence } = view;
  const flags = evidenceSchema.keyof().options.map((name) => ({ name, text: evidenceSchema.shape[name].description }));
  const raised = flags.filter(({ name }) => evidence[name]);
  const edit = canAct && (
    <FormButton
      label="Enter evidence"
      size="sm"
      about="Your entry replaces all earlier evidence. Nothing else can clear a finding."
      submit="Save"
      path={incidentPath(incident, "evidence")}
      body={{ seen: evidence }}
      initial={{ evidence }}
      done={sayStanding}
    >
      <div className="space-y-2">
        {flags.map(({ name, text }) => (
          <Checkbox key={name} name={`evidence.${name}`} label={text} />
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
