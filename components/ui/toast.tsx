"use client";

import { X } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { Button } from "./button";
import { Notice } from "./notice";

interface Toast {
  message: string;
  tone: "good" | "bad";
}

const EVENT = "tripwire:toast";
const SHOWN_MS = 5000;

/** Outlives the button that caused it, which a live refresh may remove. A failure stays until it is dismissed. */
export function toast(message: string, tone: Toast["tone"] = "good"): void {
  window.dispatchEvent(new CustomEvent<Toast>(EVENT, { detail: { message, tone } }));
}

export function Toasts(): ReactNode {
  const [shown, setShown] = useState<Toast>();
  useEffect(() => {
    const show = (event: Event): void => setShown((event as CustomEvent<Toast>).detail);
    window.addEventListener(EVENT, show);
    return () => window.removeEventListener(EVENT, show);
  }, []);
  useEffect(() => {
    if (shown?.tone !== "good") return;
    const timer = setTimeout(() => setShown(undefined), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [shown]);
  return (
    <div aria-live="polite" className="fixed inset-x-4 bottom-4 z-50 sm:left-auto sm:w-96 print:hidden">
      {shown && (
        <div className="relative rounded-lg border shadow-float [&>div]:pr-12">
          <Notice tone={shown.tone}>{shown.message}</Notice>
          <Button
            variant="ghost"
            size="sm"
            aria-label="Dismiss"
            onClick={() => setShown(undefined)}
            className="absolute top-1.5 right-1.5"
          >
            <X aria-hidden />
          </Button>
        </div>
      )}
    </div>
  );
}
