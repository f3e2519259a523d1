import clsx from "clsx";
import Link from "next/link";
import type { ReactNode } from "react";
import { LinkProgress } from "./link-progress";

interface TabsProps {
  label: string;
  tabs: { href: string; label: string; current: boolean }[];
}

/** Tabs are links, so the choice is in the URL and survives a reload. */
export function Tabs({ label, tabs }: TabsProps): ReactNode {
  return (
    <nav
      aria-label={label}
      className="flex w-fit max-w-full flex-wrap gap-0.5 rounded-lg bg-sunken p-0.5 ring-1 ring-line print:hidden"
    >
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          href={tab.href}
          scroll={false}
          prefetch={false}
          aria-current={tab.current ? "true" : undefined}
          className={clsx(
            "rounded-md px-2.5 py-1 text-[0.8125rem] font-medium whitespace-nowrap",
            tab.current ? "bg-surface shadow-card ring-1 ring-line" : "text-muted hover:text-ink",
          )}
        >
          {tab.label}
          <LinkProgress />
        </Link>
      ))}
    </nav>
  );
}
