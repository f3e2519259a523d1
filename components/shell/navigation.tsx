"use client";

import { LogOut, Menu, OctagonPause, X } from "lucide-react";
import { useState, type ReactNode } from "react";
import { ActionButton } from "@/components/actions";
import { Field, FormButton } from "@/components/form";
import { Button, LinkProgress } from "@/components/ui";
import clsx from "clsx";
import Link from "next/link";
import { usePathname } from "next/navigation";
import { Logo } from "./logo";
import { SECTIONS, isWithin, sectionOf } from "./sections";

interface NavigationProps {
  /** How many things need this person, as shown beside Inbox. */
  needsYou: string | undefined;
  mode: ReactNode;
  /** Always in reach, even while the menu is closed. */
  halt: ReactNode;
  footer: ReactNode;
}

/** A sidebar on a desk; on a phone, a bar that opens into the same list. */
export function Navigation({ needsYou, mode, halt, footer }: NavigationProps): ReactNode {
  const pathname = usePathname();
  // Open only on the page it was opened on, so arriving anywhere else closes it.
  const [openOn, setOpenOn] = useState<string>();
  if (openOn !== undefined && openOn !== pathname) setOpenOn(undefined);
  const open = openOn === pathname;
  return (
    <header
      onKeyDown={(event) => event.key === "Escape" && setOpenOn(undefined)}
      className="sticky top-0 z-20 grid max-h-dvh shrink-0 grid-cols-[1fr_auto_auto] items-center gap-x-1 overflow-y-auto border-b bg-canvas px-3 lg:flex lg:h-dvh lg:w-56 lg:flex-col lg:items-stretch lg:border-r lg:border-b-0 print:hidden"
    >
      <div className="flex h-13 shrink-0 items-center gap-2 pl-1 lg:mt-3 lg:justify-between lg:px-2">
        <Link href="/" prefetch={false} className="flex tap items-center">
          <Logo />
        </Link>
        {mode}
      </div>
      <div className="lg:order-1 lg:mb-3 lg:grid">{halt}</div>
      <Button
        variant="ghost"
        aria-label="Menu"
        aria-expanded={open}
        onClick={() => setOpenOn(open ? undefined : pathname)}
        className="relative lg:hidden"
      >
        {needsYou && !open && <span className="absolute top-2 right-2 size-2 rounded-full bg-accent" aria-hidden />}
        {open ? <X aria-hidden /> : <Menu aria-hidden />}
      </Button>
      <nav aria-label="Main" className={clsx("col-span-3 grow py-3", !open && "max-lg:hidden")}>
        <ul className="space-y-0.5">
          {SECTIONS.map((section) => {
            const [{ href }] = section.pages;
            const current = section === sectionOf(pathname);
            return (
              <li key={href}>
                <Link
                  href={href}
                  prefetch={false}
                  onClick={() => current && setOpenOn(undefined)}
                  aria-current={current ? "page" : undefined}
                  className={clsx(
                    "flex h-11 items-center gap-2.5 rounded-lg px-2.5 font-medium lg:h-9",
                    current ? "bg-surface shadow-card ring-1 ring-line" : "text-muted hover:bg-sunken hover:text-ink",
                  )}
                >
                  <section.icon className={clsx("size-4", current && "text-wire")} aria-hidden />
                  <LinkProgress />
                  {section.label}
                  {href === "/inbox" && needsYou && (
                    <span className="ml-auto rounded-full bg-accent px-1.5 text-xs leading-4.5 text-surface tabular-nums">
                      {needsYou}
                      <span className="sr-only"> waiting for you</span>
                    </span>
                  )}
                </Link>
              </li>
            );
          })}
        </ul>
      </nav>
      <div
        className={clsx(
          "col-span-3 flex items-center justify-between border-t py-3 lg:order-2",
          !open && "max-lg:hidden",
        )}
      >
        {footer}
      </div>
    </header>
  );
}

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

export function HaltButton(): ReactNode {
  return (
    <FormButton
      label="Halt"
      icon={<OctagonPause aria-hidden />}
      variant="danger"
      size="sm"
      title="Halt all payments?"
      about="No payment, transfer or paid check starts until you resume. Payments under way are parked, and judged again when you do."
      submit="Halt everything"
      path="/api/halt"
    >
      <Field name="reason" label="Reason (optional)" maxLength={200} />
    </FormButton>
  );
}

export function SignOut(): ReactNode {
  return (
    <ActionButton
      label={<LogOut aria-hidden />}
      name="Sign out"
      variant="ghost"
      size="sm"
      path="/api/logout"
      done={() => ({ load: "/login" })}
    />
  );
}
