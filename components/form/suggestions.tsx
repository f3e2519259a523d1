import { callApi } from "@/components/actions";
import { hrefWith } from "@/components/ui";
import { type ReactNode, useEffect, useState } from "react";

/** Names that the server knows, or a list of one's own. */
export type Source = "agents" | "payees" | readonly string[];

const PAUSE_MS = 150;

interface SuggestionsProps {
  id: string;
  source: Source;
  /** Undefined until the field is entered, so a page full of fields asks nothing. */
  typed: string | undefined;
  /** The field holds a list, and only its last word is completed. */
  several: boolean;
}

/** The browser's own list, which narrows as one types and works by keyboard, screen reader and phone. */
export function Suggestions({ id, source, typed, several }: SuggestionsProps): ReactNode {
  const [found, setFound] = useState<Record<string, string>>({});
  const earlier = several ? (typed ?? "").replace(/[^\s,;]*$/, "") : "";
  const q = typed?.slice(earlier.length).slice(0, 200);
  useEffect(() => {
    if (q === undefined || typeof source !== "string") return;
    const ask = (): Promise<void> =>
      callApi<Record<string, string>>({ method: "GET", path: hrefWith("/suggestions", { of: source, q }) }).then(
        (more) => setFound((known) => ({ ...known, ...more })),
        () => undefined, // The field works without them.
      );
    const timer = setTimeout(ask, PAUSE_MS);
    return () => clearTimeout(timer);
  }, [source, q]);
  return (
    <datalist id={id}>
      {(typeof source === "string" ? Object.keys(found) : source).map((name) => (
        <option key={name} value={earlier + name} label={found[name] || undefined} />
      ))}
    </datalist>
  );
}
