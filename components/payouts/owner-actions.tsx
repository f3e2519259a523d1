import type { ReactNode } from "react";
import { Card } from "@/components/ui/card";
import { Field, Input } from "@/components/ui/field";
import type { IncidentView } from "@/lib/payouts/views/incident";
import { FormButton, ReasonField } from "./form-button";
import { incidentPath } from "./labels";

const ACTIONS = [
  { name: "defer", label: "Defer", about: "Records that you chose to wait. The bank is still watched." },
  { name: "escalate", label: "Escalate", about: "Nothing more is sent for this invoice without you." },
  { name: "resume", label: "Resume automation", about: "Code and agents may act on it again. Its evidence stays." },
  {
    name: "cancel",
    label: "Cancel the transfer",
    about: "Asks the bank. The invoice is free only once the bank shows it cancelled.",
  },
  {
    name: "release",
    label: "Release the attempt",
    about: "Frees the invoice from a request that the bank has no trace of.",
  },
  { name: "withdraw", label: "Withdraw the invoice", about: "Ends it unpaid and frees its share of the allowance." },
  {
    name: "write-off",
    label: "Write off the difference",
    about:
      "Ends a paid invoice whose books will never tie. It gets no certificate, and the ledger keeps what did not tie. No money moves.",
  },
] as const;

export function OwnerActions({ view: { incident, decision, ownerBlockers } }: { view: IncidentView }): ReactNode {
  const offered = ACTIONS.filter(({ name }) => {
    if (name === "defer") return decision.allowed.includes("wait");
    if (name === "escalate") return incident.state === "open";
    return ownerBlockers[name].length === 0;
  });
  if (offered.length === 0) return null;
  return (
    <Card title="Other actions" description="Each takes a written reason.">
      <div className="flex flex-wrap gap-2">
        {offered.map(({ name, label, about }) => (
          <FormButton
            key={name}
            label={label}
            action={label}
            size="sm"
            variant={name === "withdraw" || name === "write-off" ? "danger" : "secondary"}
            path={incidentPath(incident, name)}
            done="Recorded"
          >
            <p className="text-muted">{about}</p>
            {name === "defer" && (
              <Field label="Minutes">
                <Input name="minutes" type="number" min={1} defaultValue={60} required />
              </Field>
            )}
            <ReasonField />
          </FormButton>
        ))}
      </div>
    </Card>
  );
}
