"use client";

import clsx from "clsx";
import Link from "next/link";
import { usePathname } from "next/navigation";
import type { ReactNode } from "react";
import { LinkProgress } from "@/components/ui";
import { isWithin, sectionOf } from "./sections";

/** The pages of the section in view. A receipt has none, so that an approval fits a phone's screen. */
export function SectionTabs(): ReactNode {
  const pathname = usePathname();
  const section = sectionOf(pathname);
  const current = section?.pages.find((page) => isWithin(page, pathname));
  if (!section || !current || section.pages.length === 1) return null;
  return (
    <nav aria-label="Section" className="-mt-3 mb-5 flex gap-5 border-b print:hidden">
      {section.pages.map((page) => (
        <Link
          key={page.href}
          href={page.href}
          prefetch={false}
          aria-current={page === current ? "page" : undefined}
          className={clsx(
            "-mb-px grid h-11 tap place-content-center border-b-2 font-medium",
            page === current ? "border-wire" : "border-transparent text-muted hover:text-ink",
          )}
        >
          {page.label}
          <LinkProgress />
        </Link>
      ))}
    </nav>
  );
}
