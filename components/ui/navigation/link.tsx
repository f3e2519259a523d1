"use client";

import Link, { useLinkStatus } from "next/link";
import { usePathname, useSearchParams } from "next/navigation";
import type { ReactNode } from "react";
import { hrefWith, type Query } from "./query";

interface LinkProps {
  href: string;
  className?: string;
  children: ReactNode;
}

/** This page's address with some parameters changed. Any change starts again at the first page. */
export function useHrefHere(): (changes: Query) => string {
  const path = usePathname();
  const query = Object.fromEntries(useSearchParams());
  return (changes) => hrefWith(path, { ...query, cursor: undefined, ...changes });
}

/** Goes inside a `Link`. The old page stays readable under a line that shows the new one is on its way. */
export function LinkProgress(): ReactNode {
  const { pending } = useLinkStatus();
  return (
    pending && <span className="fixed inset-x-0 top-0 z-50 h-0.5 origin-left animate-progress bg-wire" aria-hidden />
  );
}

/** Not prefetched, since each live refresh would fetch every link on the page again. */
export function TextLink({ className = "link", ...link }: LinkProps): ReactNode {
  return <Link prefetch={false} className={className} {...link} />;
}

/** Makes its whole row a link, and a stop for the J and K keys. Other controls in the row need `relative z-10`. */
export function RowLink({ href, children }: LinkProps): ReactNode {
  return (
    <TextLink
      href={href}
      data-row-link
      className="font-medium outline-none after:absolute after:inset-0 focus-visible:after:outline-2 focus-visible:after:-outline-offset-2 focus-visible:after:outline-accent"
    >
      {children}
      <LinkProgress />
    </TextLink>
  );
}
