import { Field, FormButton } from "@/components/form";
import { OctagonPause } from "lucide-react";
import type { ReactNode } from "react";

export function HaltButton(): ReactNode {
  return (
    <FormButton
      label="Halt"
      icon={<OctagonPause aria-hidden />}
      variant="danger"
      size="sm"
      title="Halt all payments?"
      about="No payment, transfer or paid check starts until you resume. Payments under way are parked, and judged again when you do."
      submit="Halt everything"
      path="/api/halt"
    >
      <Field name="reason" label="Reason (optional)" maxLength={200} />
    </FormButton>
  );
}
