import { Actor } from "@/components/people/actor";
import { ActionButton } from "@/components/actions";
import { HaltButton, Navigation, SectionTabs, SignOut } from "@/components/shell/navigation";
import { LiveRefresh } from "@/components/shell/live-refresh";
import { Shortcuts } from "@/components/shell/shortcuts";
import { parseTheme, THEME_COOKIE } from "@/components/shell/theme";
import { ThemeToggle } from "@/components/shell/theme-toggle";
import { Badge, Notice, Time } from "@/components/ui";
import { requirePage } from "@/lib/http/pages/guard";
import { countInbox } from "@/lib/http/pages/inbox";
import { actsAs } from "@/lib/identity/principal";
import { readHalt } from "@/lib/safety/halt";
import { cookies } from "next/headers";
import type { ReactNode } from "react";

const RESUME = {
  title: "Resume payments?",
  description: "Parked payments are judged again, and those that pass are paid.",
  action: "Resume",
};

export default async function DashboardLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { runtime, caller, isOwner } = await requirePage("viewer");
  const [halt, waiting, jar] = await Promise.all([
    readHalt(runtime),
    actsAs(caller, "operator") ? countInbox(runtime, caller) : undefined,
    cookies(),
  ]);
  return (
    <div className="lg:flex">
      <a
        href="#content"
        className="sr-only z-50 rounded-lg bg-surface focus:not-sr-only focus:fixed focus:top-2 focus:left-2 focus:p-2"
      >
        Skip to content
      </a>
      <Navigation
        needsYou={waiting}
        mode={
          runtime.live ? (
            <Badge label="Live" tone="good" title="Payments move real money." />
          ) : (
            <Badge label="Demo" tone="warn" title="Mocks answer, and no real money moves." />
          )
        }
        halt={actsAs(caller, "operator") ? !halt && <HaltButton /> : <Badge label="Read-only" />}
        footer={
          <>
            <ThemeToggle initial={parseTheme(jar.get(THEME_COOKIE)?.value)} />
            <div className="flex">
              <Shortcuts />
              {runtime.config.ownerToken && <SignOut />}
            </div>
          </>
        }
      />
      <main id="content" className="mx-auto w-full max-w-304 min-w-0 px-4 pt-4 pb-16 sm:px-8 sm:pt-7 print:p-0">
        <SectionTabs />
        <div className="mb-4 space-y-2 empty:hidden print:hidden">
          <LiveRefresh />
          {halt && (
            <Notice
              tone="bad"
              title="Tripwire is halted. No payment can start."
              actions={isOwner && <ActionButton label="Resume" size="sm" path="/api/resume" confirm={RESUME} />}
            >
              By <Actor id={halt.by} />, <Time at={halt.at} format="relative" />: <bdi>{halt.reason}</bdi>
            </Notice>
          )}
        </div>
        {children}
      </main>
    </div>
  );
}
