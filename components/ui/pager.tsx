import { ChevronRight, ChevronsLeft } from "lucide-react";
import type { ReactNode } from "react";
import { LinkButton } from "./button";
import { hrefWith, type Query } from "./href";

interface PagerProps {
  path: string;
  /** The page's current parameters, `cursor` among them. */
  query: Query;
  nextCursor: string | number | null | undefined;
}

/** The foot of a `<Card flush>`. Pages go by cursor, so the last costs as little as the first. */
export function Pager({ path, query, nextCursor }: PagerProps): ReactNode {
  if (!query.cursor && !nextCursor) return null;
  return (
    <nav aria-label="Pages" className="flex gap-2 border-t px-4 py-3 sm:px-5 print:hidden">
      {query.cursor && (
        <LinkButton size="sm" href={hrefWith(path, { ...query, cursor: undefined })}>
          <ChevronsLeft aria-hidden /> First page
        </LinkButton>
      )}
      {nextCursor && (
        <LinkButton size="sm" className="ml-auto" href={hrefWith(path, { ...query, cursor: nextCursor })}>
          Next page <ChevronRight aria-hidden />
        </LinkButton>
      )}
    </nav>
  );
}
