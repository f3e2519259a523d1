import clsx from "clsx";
import type { ReactNode } from "react";
import { describeKind, scanText } from "@/lib/screening/injection";
import { revealSegments } from "@/lib/screening/reveal";

/** Outside text with what the scanner matches highlighted, and characters that draw nothing spelled out. */
export function ScreenedText({ text }: { text: string }): ReactNode {
  return (
    <bdi>
      {revealSegments(text, scanText(text)).map((segment, index) =>
        segment.hidden || segment.kinds.length > 0 ? (
          <mark
            key={index}
            title={segment.kinds.map(describeKind).join("; ") || "A character that draws nothing"}
            className={clsx(
              "rounded-sm bg-bad-soft box-decoration-clone text-bad underline decoration-dotted underline-offset-2",
              segment.hidden && "font-mono text-[0.85em]",
            )}
          >
            {segment.text}
          </mark>
        ) : (
          segment.text
        ),
      )}
    </bdi>
  );
}
