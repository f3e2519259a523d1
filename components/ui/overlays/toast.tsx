"use client";

import { X } from "lucide-react";
import { type ReactNode, useEffect } from "react";
import { Button } from "@/components/ui/controls/button";
import { Notice } from "@/components/ui/layout/notice";
import type { Tone } from "@/components/ui/tone";
import { createStore } from "./store";

const SHOWN_MS = 6000;
const shown = createStore<{ message: string; tone: Tone } | undefined>(undefined);

/** Shows one message, or none. A warning or a failure stays until it is dismissed. */
export function toast(message?: string, tone: Tone = "good"): void {
  shown.update(() => (message ? { message, tone } : undefined));
}

export function Toast(): ReactNode {
  const current = shown.useValue();
  useEffect(() => {
    if (!current || current.tone === "warn" || current.tone === "bad") return;
    const timer = setTimeout(() => toast(), SHOWN_MS);
    return () => clearTimeout(timer);
  }, [current]);
  return (
    <div aria-live="polite" className="fixed inset-x-4 bottom-4 z-50 sm:left-auto sm:w-96 print:hidden">
      {current && (
        <div data-toast className="relative rounded-lg border shadow-float [&>div]:pr-12">
          <Notice tone={current.tone}>{current.message}</Notice>
          <Button variant="ghost" aria-label="Dismiss" onClick={() => toast()} className="absolute top-0.5 right-0.5">
            <X aria-hidden />
          </Button>
        </div>
      )}
    </div>
  );
}
