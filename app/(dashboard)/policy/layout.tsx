import type { ReactNode } from "react";
import { CodeLabels } from "@/components/policy/code-labels";
import { CODES, labelOf } from "@/lib/ladder/codes";

const LABELS = Object.fromEntries(CODES.map((code) => [code, labelOf(code)]));

export default function PolicyLayout({ children }: { children: ReactNode }): ReactNode {
  return <CodeLabels labels={LABELS}>{children}</CodeLabels>;
}
