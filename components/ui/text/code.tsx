import type { ReactNode } from "react";

/** An id, address or command inside a line of text. */
export function Mono({ children }: { children: ReactNode }): ReactNode {
  return (
    <code dir="ltr" className="font-mono text-[0.92em] wrap-anywhere">
      {children}
    </code>
  );
}

export function CodeBlock({ children }: { children: ReactNode }): ReactNode {
  return (
    <pre dir="auto" className="rounded-lg bg-sunken p-3 font-mono text-xs leading-5 whitespace-pre-wrap wrap-anywhere">
      {children}
    </pre>
  );
}
