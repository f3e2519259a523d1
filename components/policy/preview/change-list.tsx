import { Badge, Disclosure, plural } from "@/components/ui";
import type { Change } from "@/lib/policy/diff";
import { ArrowRight, LockOpen } from "lucide-react";
import type { ReactNode } from "react";

const SHOWN_AT_ONCE = 30;

export function Sentence({ children }: { children: string }): ReactNode {
  return (
    <p className="note italic">
      <q dir="auto">{children}</q>
    </p>
  );
}

function ChangeRow({ change: { label, before, after, loosens, sentence } }: { change: Change }): ReactNode {
  return (
    <li className="flex flex-wrap items-baseline justify-between gap-x-4 gap-y-1 py-2">
      <div className="min-w-0 grow basis-56">
        <bdi className="font-medium">{label}</bdi>
        {sentence && <Sentence>{sentence}</Sentence>}
      </div>
      <div className="flex min-w-0 flex-wrap items-center gap-x-2 gap-y-1 tabular-nums">
        {before !== null && <del className="min-w-0 text-muted">{before}</del>}
        {before !== null && <ArrowRight className="size-3.5 text-muted" role="img" aria-label="becomes" />}
        <span className="min-w-0 font-medium">{after ?? "no rule"}</span>
        {loosens && <Badge label="Loosens" tone="warn" icon={LockOpen} />}
      </div>
    </li>
  );
}

function Rows({ changes }: { changes: Change[] }): ReactNode {
  return (
    <ul aria-label="Changes" className="divide-y">
      {changes.map((change) => (
        <ChangeRow key={change.key} change={change} />
      ))}
    </ul>
  );
}

/** What loosens comes first, so a long list cannot bury it. */
export function ChangeList({ changes }: { changes: Change[] }): ReactNode {
  const ordered = changes.toSorted((a, b) => Number(b.loosens) - Number(a.loosens));
  const rest = ordered.slice(SHOWN_AT_ONCE);
  const looser = rest.filter((change) => change.loosens).length;
  return (
    <>
      <Rows changes={ordered.slice(0, SHOWN_AT_ONCE)} />
      {rest.length > 0 && (
        <Disclosure summary={`${plural(rest.length, "more change")}, ${looser} of them loosening`}>
          <Rows changes={rest} />
        </Disclosure>
      )}
    </>
  );
}
