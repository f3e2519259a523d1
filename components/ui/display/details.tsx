import { ChevronRight } from "lucide-react";
import type { ReactNode } from "react";
import { Mono } from "@/components/ui/text/code";

/** A definition list of `Detail`s. */
export function Details({ children }: { children: ReactNode }): ReactNode {
  return <dl className="grid grid-cols-[6.5rem_minmax(0,1fr)] gap-x-4 gap-y-2">{children}</dl>;
}

/** Renders nothing without a value. `code` is a value that is an id, an address or a hash. */
export function Detail(props: { label: string; code?: ReactNode; children?: ReactNode }): ReactNode {
  const { label, code, children = code && <Mono>{code}</Mono> } = props;
  if (children === undefined || children === null || children === false || children === "") return null;
  return (
    <>
      <dt className="text-muted">{label}</dt>
      <dd>{typeof children === "string" ? <bdi>{children}</bdi> : children}</dd>
    </>
  );
}

export function Disclosure({ summary, children }: { summary: ReactNode; children: ReactNode }): ReactNode {
  return (
    <details className="group/disclosure">
      <summary className="inline-flex tap list-none items-center gap-1 note hover:text-ink">
        <ChevronRight className="size-3.5 shrink-0 transition-transform group-open/disclosure:rotate-90" aria-hidden />
        {summary}
      </summary>
      <div className="mt-2">{children}</div>
    </details>
  );
}
