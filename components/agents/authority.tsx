import type { ComponentProps, ReactNode } from "react";
import { Field, Select } from "@/components/ui/field";
import type { Authority } from "@/lib/identity/caller";

export const AUTHORITY_LABELS: Record<Authority, string> = { triage: "Payout triage", operator: "Payout operator" };

/** Its value is empty for no authority. */
export function AuthorityField(props: ComponentProps<"select">): ReactNode {
  return (
    <Field
      label="Payout authority"
      hint="Triage may read incidents, record evidence, draft and escalate. An operator may also replace, fund and close them, within the playbook."
    >
      <Select {...props}>
        <option value="">None: it only asks to pay</option>
        {Object.entries(AUTHORITY_LABELS).map(([authority, label]) => (
          <option key={authority} value={authority}>
            {label}
          </option>
        ))}
      </Select>
    </Field>
  );
}
