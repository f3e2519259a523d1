import { Field } from "@/components/form";
import type { Authority } from "@/lib/identity/principal";
import type { ReactNode } from "react";

export const AUTHORITY_LABELS: Record<Authority, string> = { triage: "Payout triage", operator: "Payout operator" };

export function AuthorityField(): ReactNode {
  return (
    <Field
      name="authority"
      label="Payout authority"
      options={{ "": "None: it only asks to pay", ...AUTHORITY_LABELS }}
      hint="Triage may read incidents, record evidence, draft and escalate. An operator may also replace, fund and close them, within the playbook."
    />
  );
}
