import type { ReactNode } from "react";
import { Badge } from "@/components/ui/badge";
import { CODE_LABELS } from "@/components/ui/code-labels";
import type { Tone } from "@/components/ui/tone";
import { type Code, type Effect, effectOf } from "@/lib/ladder/codes";

const TONES: Record<Effect, Tone> = { block: "bad", serious: "warn", owner: "warn", flag: "neutral" };

export function Flags({ codes }: { codes: Code[] }): ReactNode {
  if (codes.length === 0) return null;
  return (
    <ul aria-label="Findings" className="flex flex-wrap gap-1.5">
      {codes.map((code) => (
        <li key={code} className="flex max-w-full">
          <Badge tone={TONES[effectOf(code)]} title={code}>
            {CODE_LABELS[code]}
          </Badge>
        </li>
      ))}
    </ul>
  );
}
