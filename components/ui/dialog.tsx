"use client";

import { X } from "lucide-react";
import { type ReactNode, useEffect, useId, useRef } from "react";
import { Button } from "./button";

interface DialogProps {
  open: boolean;
  onClose(): void;
  title: string;
  children: ReactNode;
}

/** The browser's own modal, which traps focus and closes on Escape. Its content exists only while it is open. */
export function Dialog({ open, onClose, title, children }: DialogProps): ReactNode {
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  useEffect(() => {
    if (open) dialog.current?.showModal();
    else dialog.current?.close();
  }, [open]);
  return (
    <dialog
      ref={dialog}
      onClose={onClose}
      aria-labelledby={titleId}
      className="m-auto w-[calc(100%-2rem)] max-w-lg rounded-2xl border bg-surface p-5 text-left text-sm font-normal whitespace-normal text-ink shadow-float backdrop:bg-scrim"
    >
      {open && (
        <>
          <h2 id={titleId} className="mb-3 pr-10 text-base font-semibold">
            {title}
          </h2>
          <div className="space-y-4">{children}</div>
          <Button variant="ghost" size="sm" aria-label="Close" onClick={onClose} className="absolute top-4 right-3">
            <X aria-hidden />
          </Button>
        </>
      )}
    </dialog>
  );
}

export function DialogActions({ children }: { children: ReactNode }): ReactNode {
  return <div className="flex flex-wrap justify-end gap-2 pt-1">{children}</div>;
}
