import { Field } from "@/components/form";
import type { ReactNode } from "react";

export function ReasonField({ optional }: { optional?: boolean }): ReactNode {
  return (
    <Field
      name="reason"
      label={optional ? "Reason (optional)" : "Reason"}
      hint="What you checked, and with whom. It is kept in the ledger."
      rows={3}
      maxLength={1000}
      required={!optional}
    />
  );
}
