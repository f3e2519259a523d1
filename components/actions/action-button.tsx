"use client";

import { Button, type ButtonLook } from "@/components/ui";
import type { ReactNode } from "react";
import { type Action, useAction } from "./use-action";

export interface Trigger extends ButtonLook {
  label: ReactNode;
  icon?: ReactNode;
  /** Its accessible name, where the label alone would not tell it from its neighbours. */
  name?: string;
  disabled?: boolean;
}

type ActionButtonProps<Reply> = Trigger & Action<Reply>;

export function ActionButton<Reply>(props: ActionButtonProps<Reply>): ReactNode {
  const { label, icon, name, disabled, variant, size, className } = props;
  const { run, pending } = useAction();
  return (
    <Button {...{ disabled, variant, size, className }} aria-label={name} pending={pending} onClick={() => run(props)}>
      {!pending && icon} {label}
    </Button>
  );
}
