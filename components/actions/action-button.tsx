"use client";

import { useRef, type ChangeEvent, type ReactNode } from "react";
import { Button, type ButtonLook, type Confirmation } from "@/components/ui";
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

/** Ends something for good, once the person has said yes. */
export function DeleteButton(props: Trigger & { path: string; confirm: Confirmation; done: string }): ReactNode {
  return <ActionButton size="sm" variant="danger" method="DELETE" {...props} />;
}

interface FileButtonProps<Reply> extends Pick<Trigger, "label" | "variant"> {
  accept: string;
  actionFor(file: File): Action<Reply>;
}

export function FileButton<Reply>({ label, variant, accept, actionFor }: FileButtonProps<Reply>): ReactNode {
  const { run, pending } = useAction();
  const picker = useRef<HTMLInputElement>(null);
  function choose({ target }: ChangeEvent<HTMLInputElement>): void {
    const file = target.files?.[0];
    if (file) run(actionFor(file));
    target.value = "";
  }
  return (
    <>
      <Button variant={variant} pending={pending} onClick={() => picker.current?.click()}>
        {label}
      </Button>
      <input ref={picker} type="file" accept={accept} hidden onChange={choose} />
    </>
  );
}
