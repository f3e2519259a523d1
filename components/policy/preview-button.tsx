"use client";

import type { ReactNode } from "react";
import { Button, type ButtonLook } from "@/components/ui/button";
import { toast } from "@/components/ui/toast";
import { usePreview } from "./use-preview";

interface PreviewButtonProps extends ButtonLook {
  ask: { remove: string } | { restore: number } | { shadow: true };
  "aria-label"?: string;
  children: ReactNode;
}

/** Changes nothing by itself: it opens the preview of its change. */
export function PreviewButton({ ask, ...look }: PreviewButtonProps): ReactNode {
  const { open, pending } = usePreview((message) => toast(message, "bad"));
  return <Button size="sm" {...look} pending={pending} onClick={() => open("preview", ask)} />;
}
