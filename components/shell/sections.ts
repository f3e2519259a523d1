import {
  ArrowLeftRight,
  BookOpen,
  Bot,
  FileText,
  Landmark,
  LayoutGrid,
  Link2,
  type LucideIcon,
  Scale,
  Settings2,
  Store,
  Users,
  Wallet,
} from "lucide-react";

export interface Section {
  href: string;
  label: string;
  icon: LucideIcon;
  /** Pressed after G. */
  key: string;
}

/** Money, then the rules on it, then the records. */
export const SECTION_GROUPS: Section[][] = [
  [
    { href: "/", label: "Overview", icon: LayoutGrid, key: "o" },
    { href: "/payments", label: "Payments", icon: ArrowLeftRight, key: "p" },
    { href: "/wallet", label: "Wallet", icon: Wallet, key: "w" },
    { href: "/payouts", label: "Payouts", icon: Landmark, key: "u" },
    { href: "/payees", label: "Payees", icon: Store, key: "e" },
  ],
  [
    { href: "/policy", label: "Policy", icon: Scale, key: "y" },
    { href: "/agents", label: "Agents", icon: Bot, key: "a" },
    { href: "/people", label: "People", icon: Users, key: "m" },
    { href: "/lessons", label: "Lessons", icon: BookOpen, key: "n" },
  ],
  [
    { href: "/statement", label: "Statement", icon: FileText, key: "t" },
    { href: "/ledger", label: "Ledger", icon: Link2, key: "l" },
    { href: "/settings", label: "Settings", icon: Settings2, key: "s" },
  ],
];

/** Pages whose address does not begin with their section's. */
const HOMES: Record<string, string> = { r: "/payments", passkeys: "/settings" };

export function isCurrent({ href }: Section, pathname: string): boolean {
  const path = HOMES[pathname.split("/")[1] ?? ""] ?? pathname;
  return path === href || path.startsWith(`${href}/`);
}
