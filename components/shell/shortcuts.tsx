"use client";

import { Button, openDialog } from "@/components/ui";
import { Keyboard } from "lucide-react";
import { useRouter } from "next/navigation";
import { type ReactNode, useEffect } from "react";
import { SECTIONS } from "./sections";

const PAGES = SECTIONS.flatMap(({ pages }) => pages);
const HELP = [
  { label: "Search", keys: ["/"] },
  { label: "Next or previous row", keys: ["j", "k"] },
  ...PAGES.map(({ label, key }) => ({ label, keys: ["g", key] })),
];

function isForThePage(event: KeyboardEvent): boolean {
  if (event.metaKey || event.ctrlKey || event.altKey) return false;
  return !(
    event.target instanceof Element && event.target.closest("input:not([type=checkbox]), textarea, select, dialog")
  );
}

function moveFocus(step: 1 | -1): void {
  const rows = [...document.querySelectorAll<HTMLElement>("[data-row-link]")];
  const index = rows.findIndex((row) => row === document.activeElement);
  rows[Math.max(0, index + step)]?.focus();
}

function showHelp(): void {
  const content = (
    <dl className="grid gap-x-8 gap-y-2 sm:grid-cols-2">
      {HELP.map(({ label, keys }) => (
        <div key={label} className="flex justify-between gap-2">
          <dt>{label}</dt>
          <dd className="flex gap-1">
            {keys.map((key) => (
              <kbd key={key} className="w-5 rounded border bg-sunken text-center font-mono text-xs leading-5 uppercase">
                {key}
              </kbd>
            ))}
          </dd>
        </div>
      ))}
    </dl>
  );
  openDialog({ title: "Keyboard shortcuts", content });
}

/** Keys only move around. None approves, declines or halts. */
export function Shortcuts(): ReactNode {
  const router = useRouter();
  useEffect(() => {
    let previous = "";
    function onKey(event: KeyboardEvent): void {
      if (!isForThePage(event)) return;
      const page = previous === "g" ? PAGES.find(({ key }) => key === event.key) : undefined;
      previous = event.key;
      if (page) router.push(page.href);
      else if (event.key === "j" || event.key === "k") moveFocus(event.key === "j" ? 1 : -1);
      else if (event.key === "?") showHelp();
      else if (event.key === "/") {
        event.preventDefault();
        const search = document.querySelector<HTMLElement>("input[type=search]");
        if (search) search.focus();
        else router.push("/payments");
      }
    }
    window.addEventListener("keydown", onKey);
    return () => window.removeEventListener("keydown", onKey);
  }, [router]);
  return (
    <Button
      variant="ghost"
      size="sm"
      aria-label="Keyboard shortcuts"
      title="Keyboard shortcuts (?)"
      onClick={showHelp}
      className="max-lg:hidden"
    >
      <Keyboard aria-hidden />
    </Button>
  );
}
