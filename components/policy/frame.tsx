import type { ReactNode } from "react";
import { Page } from "@/components/ui/page";
import { Tabs } from "@/components/ui/tabs";

const TABS = [
  { href: "/policy", label: "Rules" },
  { href: "/policy/edit", label: "All values", ownerOnly: true },
  { href: "/policy/versions", label: "Versions" },
  { href: "/policy/replay", label: "Replay" },
];

interface FrameProps {
  path: string;
  owner: boolean;
  children: ReactNode;
}

export function PolicyFrame({ path, owner, children }: FrameProps): ReactNode {
  const tabs = TABS.filter((tab) => owner || !tab.ownerOnly).map((tab) => ({ ...tab, current: tab.href === path }));
  return (
    <Page
      title="Policy"
      description="What your agents may pay. Every change is previewed and tested on your own history first."
      actions={<Tabs label="Policy views" tabs={tabs} />}
    >
      {children}
    </Page>
  );
}
