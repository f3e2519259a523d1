"use client";

import { ChevronRight, ChevronsLeft } from "lucide-react";
import { useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { LinkButton } from "@/components/ui/controls/button";
import { useHrefHere } from "./link";

/** The foot of a `<Card flush>`. Pages go by the `cursor` parameter, so the last costs as little as the first. */
export function Pager({ nextCursor }: { nextCursor: string | number | null | undefined }): ReactNode {
  const hrefHere = useHrefHere();
  const isFirst = !useSearchParams().get("cursor");
  if (isFirst && !nextCursor) return null;
  return (
    <nav aria-label="Pages" className="flex gap-2 border-t gutter py-3 print:hidden">
      {!isFirst && (
        <LinkButton size="sm" href={hrefHere({})}>
          <ChevronsLeft aria-hidden /> First page
        </LinkButton>
      )}
      {nextCursor && (
        <LinkButton size="sm" className="ml-auto" href={hrefHere({ cursor: String(nextCursor) })}>
          Next page <ChevronRight aria-hidden />
        </LinkButton>
      )}
    </nav>
  );
}
