"use client";

import { createContext, type ReactNode, use } from "react";
import type { Code } from "@/lib/ladder/codes";

const Labels = createContext<Partial<Record<Code, string>>>({});

/** The labels live beside the rules, which must stay out of the browser, so the server hands them over. */
export function CodeLabels({ labels, children }: { labels: Record<string, string>; children: ReactNode }): ReactNode {
  return <Labels value={labels}>{children}</Labels>;
}

export function useCodeLabels(): (code: Code) => string {
  const labels = use(Labels);
  return (code) => labels[code] ?? code;
}
