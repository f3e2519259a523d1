import { ArrowLeftRight, BookText, Inbox, LayoutGrid, type LucideIcon, Scale, Settings2 } from "lucide-react";

export interface Destination {
  href: string;
  label: string;
  /** Pressed after G. */
  key: string;
}

export interface Section {
  label: string;
  icon: LucideIcon;
  /** The section opens on the first. */
  pages: [Destination, ...Destination[]];
}

export const SECTIONS: Section[] = [
  { label: "Overview", icon: LayoutGrid, pages: [{ href: "/", label: "Overview", key: "o" }] },
  { label: "Inbox", icon: Inbox, pages: [{ href: "/inbox", label: "Inbox", key: "i" }] },
  {
    label: "Payments",
    icon: ArrowLeftRight,
    pages: [
      { href: "/payments", label: "Payments", key: "p" },
      { href: "/payouts", label: "Payouts", key: "u" },
      { href: "/payees", label: "Payees", key: "e" },
    ],
  },
  {
    label: "Controls",
    icon: Scale,
    pages: [
      { href: "/policy", label: "Policy", key: "y" },
      { href: "/agents", label: "Agents", key: "a" },
      { href: "/lessons", label: "Lessons", key: "n" },
      { href: "/checks", label: "Checks", key: "c" },
    ],
  },
  {
    label: "Books",
    icon: BookText,
    pages: [
      { href: "/statement", label: "Statement", key: "t" },
      { href: "/wallet", label: "Wallet", key: "w" },
      { href: "/ledger", label: "Ledger", key: "l" },
    ],
  },
  {
    label: "Settings",
    icon: Settings2,
    pages: [
      { href: "/settings", label: "Settings", key: "s" },
      { href: "/people", label: "People", key: "m" },
    ],
  },
];

/** Pages whose address does not begin with their section's. */
const HOMES: Record<string, string> = { r: "/payments", passkeys: "/settings" };

export function isWithin({ href }: Destination, pathname: string): boolean {
  return pathname === href || pathname.startsWith(`${href}/`);
}

export function sectionOf(pathname: string): Section | undefined {
  const path = HOMES[pathname.split("/")[1] ?? ""] ?? pathname;
  return SECTIONS.find(({ pages }) => pages.some((page) => isWithin(page, path)));
}
