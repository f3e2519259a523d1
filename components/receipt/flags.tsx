import type { ReactNode } from "react";
import { Badge, type Tone } from "@/components/ui";
import { type Code, type Effect, effectOf, labelOf } from "@/lib/ladder/codes";

const TONES: Record<Effect, Tone> = { block: "bad", serious: "warn", owner: "warn", flag: "neutral" };

export function Flags({ codes }: { codes: Code[] }): ReactNode {
  if (codes.length === 0) return null;
  return (
    <ul aria-label="Findings" className="flex flex-wrap gap-1.5">
      {codes.map((code) => (
        <li key={code} className="flex max-w-full">
          <Badge label={labelOf(code)} tone={TONES[effectOf(code)]} title={code} />
        </li>
      ))}
    </ul>
  );
}
