"use client";

import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { LinkProgress, useHrefHere } from "./link";
import { usePathname } from "next/navigation";

interface TabsProps {
  label: string;
  /** The parameter that the tabs set. Without one, each tab's value is a path. */
  param?: string;
  /** Labels by value. */
  tabs: Record<string, string>;
  /** The path in view, unless given. */
  current?: string;
}

/** Tabs are links, so the choice is in the URL and survives a reload. */
export function Tabs({ label, param, tabs, current }: TabsProps): ReactNode {
  const hrefHere = useHrefHere();
  const path = usePathname();
  const chosen = current ?? path;
  return (
    <nav
      aria-label={label}
      className="flex w-fit max-w-full flex-wrap gap-0.5 rounded-lg bg-sunken p-0.5 ring-1 ring-line print:hidden"
    >
      {Object.entries(tabs).map(([value, text]) => (
        <Link
          key={value}
          href={param ? hrefHere({ [param]: value }) : value}
          scroll={false}
          prefetch={false}
          aria-current={value === chosen ? "true" : undefined}
          className={clsx(
            "grid tap place-content-center rounded-md px-2.5 py-1 text-small font-medium whitespace-nowrap",
            value === chosen ? "bg-surface shadow-card ring-1 ring-line" : "text-muted hover:text-ink",
          )}
        >
          {text}
          <LinkProgress />
        </Link>
      ))}
    </nav>
  );
}
