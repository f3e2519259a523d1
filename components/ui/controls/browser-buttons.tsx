"use client";

import { Check, Copy, Printer } from "lucide-react";
import { type ReactNode, useState } from "react";
import { Button } from "./button";
import { toast } from "@/components/ui/overlays/toast";

interface CopyButtonProps {
  text: string;
  label?: string;
  iconOnly?: boolean;
  size?: "sm" | "md";
}

export function CopyButton({ text, label = "Copy", iconOnly, size = "sm" }: CopyButtonProps): ReactNode {
  const [copied, setCopied] = useState(false);
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(text);
      setCopied(true);
      setTimeout(() => setCopied(false), 1500);
    } catch {
      toast("The browser would not copy it. Select the text and copy it yourself.", "bad");
    }
  }
  return (
    <Button size={size} variant={iconOnly ? "ghost" : "secondary"} onClick={copy} className="print:hidden">
      {copied ? <Check aria-hidden /> : <Copy aria-hidden />}
      <span aria-live="polite" className={iconOnly ? "sr-only" : undefined}>
        {copied ? "Copied" : label}
      </span>
    </Button>
  );
}

export function PrintButton(): ReactNode {
  return (
    <Button onClick={() => window.print()}>
      <Printer aria-hidden /> Print
    </Button>
  );
}
