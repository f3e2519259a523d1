import { Field, FormButton } from "@/components/form";
import { incidentPath } from "@/components/payouts/labels";
import { Card } from "@/components/ui";
import type { IncidentView } from "@/lib/payouts/views/incident";
import type { ReactNode } from "react";
import { sayStanding } from "@/components/payouts/outcomes";
import { ReasonField } from "./reason-field";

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

const DEFERRALS = { 60: "An hour", 240: "Four hours", 1440: "A day", 4320: "Three days", 10080: "A week" };

export function OwnerActions({ view, isOwner }: { view: IncidentView; isOwner: boolean }): ReactNode {
  const { incident, decision, ownerBlockers } = view;
  const offered = ACTIONS.filter(({ name }) => {
    if (name === "escalate") return incident.state === "open";
    if (!isOwner) return false;
    if (name === "defer") return decision.allowed.includes("wait");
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
            about={about}
            submit={label}
            initial={{ minutes: 60 }}
            size="sm"
            variant={name === "withdraw" || name === "write-off" ? "danger" : "secondary"}
            path={incidentPath(incident, name)}
            done={sayStanding}
          >
            {name === "defer" && <Field name="minutes" label="For" kind="number" options={DEFERRALS} required />}
            <ReasonField />
          </FormButton>
        ))}
      </div>
    </Card>
  );
}
