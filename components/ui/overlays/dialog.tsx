"use client";

import { X } from "lucide-react";
import { usePathname } from "next/navigation";
import {
  createContext,
  type KeyboardEvent,
  type ReactNode,
  useContext,
  useEffect,
  useId,
  useLayoutEffect,
  useRef,
} from "react";
import { Button } from "@/components/ui/controls/button";
import { createStore } from "./store";
import { Toast, toast } from "./toast";

export interface Confirmation {
  title: string;
  description: ReactNode;
  /** Labels the button that goes ahead. */
  action: string;
}

interface Dialog {
  title: string;
  content: ReactNode;
  /** Asked before it closes, when closing loses something. */
  confirmClose?: Confirmation;
}

type OpenDialog = Dialog & { id: number };

const stack = createStore<OpenDialog[]>([]);
const Around = createContext<OpenDialog | undefined>(undefined);
let lastId = 0;

/**
 * A dialog keeps the content it was opened with and starts afresh each time. So a live refresh can neither close it
 * nor change what the person is agreeing to, and no old error comes back with it.
 */
export function openDialog(dialog: Dialog): void {
  toast();
  stack.update((open) => [...open, { ...dialog, id: ++lastId }]);
}

function dismiss({ id, confirmClose }: OpenDialog): void {
  askFirst(confirmClose, () => stack.update((open) => open.filter((other) => other.id !== id)));
}

/** The dialog around a component. `finish` also closes those that led to it. */
export function useDialog(): { dismiss(): void; finish(): void } | undefined {
  const dialog = useContext(Around);
  return (
    dialog && {
      dismiss: () => dismiss(dialog),
      finish: () => stack.update((open) => open.filter(({ id }) => id > dialog.id)),
    }
  );
}

/** The foot of a dialog: the way back, then the way on. */
export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return (
    <div className="flex flex-wrap justify-end gap-2 pt-1">
      <Button onClick={useDialog()?.dismiss}>Go back</Button>
      {children}
    </div>
  );
}

/** Calls `proceed` if the person agrees, or at once if there is nothing to ask. */
export function askFirst(confirmation: Confirmation | undefined, proceed: () => void): void {
  if (!confirmation) return proceed();
  function agree(): void {
    stack.update((open) => open.slice(0, -1));
    proceed();
  }
  const content = (
    <>
      <div className="text-muted">{confirmation.description}</div>
      <DialogActions>
        <Button variant="primary" onClick={agree}>
          {confirmation.action}
        </Button>
      </DialogActions>
    </>
  );
  openDialog({ title: confirmation.title, content });
}

/** The browser's own modal, which traps the focus and gives it back. */
function Modal({ dialog, children }: { dialog: OpenDialog; children: ReactNode }): ReactNode {
  const element = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useLayoutEffect(() => {
    const modal = element.current;
    modal?.showModal();
    return () => modal?.close();
  }, []);
  function onKeyDown(event: KeyboardEvent): void {
    if (event.key !== "Escape") return;
    event.preventDefault();
    dismiss(dialog);
  }
  // The browser can close it unasked, as on a phone's Back gesture. That must meet `confirmClose` too.
  function onClose(): void {
    if (element.current?.open !== false) return;
    element.current.showModal();
    dismiss(dialog);
  }
  return (
    <dialog
      ref={element}
      onKeyDown={onKeyDown}
      onClose={onClose}
      aria-labelledby={titleId}
      className="m-auto w-[calc(100%-2rem)] max-w-lg rounded-2xl border bg-surface p-5 text-ink shadow-float backdrop:bg-scrim"
    >
      <h2 id={titleId} className="mb-3 pr-10 text-base font-semibold">
        {dialog.title}
      </h2>
      <div className="space-y-4">
        <Around value={dialog}>{dialog.content}</Around>
      </div>
      <Button variant="ghost" aria-label="Close" onClick={() => dismiss(dialog)} className="absolute top-3 right-2">
        <X aria-hidden />
      </Button>
      {children}
    </dialog>
  );
}

/** Draws every open dialog. The toast goes in the top one, since all else is out of reach. */
export function Overlays(): ReactNode {
  const open = stack.useValue();
  const path = usePathname();
  useEffect(() => () => stack.update(() => []), [path]);
  if (open.length === 0) return <Toast />;
  return open.map((dialog) => (
    <Modal key={dialog.id} dialog={dialog}>
      {dialog === open.at(-1) && <Toast />}
    </Modal>
  ));
}
