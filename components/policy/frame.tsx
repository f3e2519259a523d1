import { Page, Tabs } from "@/components/ui";
import type { ReactNode } from "react";

interface FrameProps {
  path: string;
  owner: boolean;
  children: ReactNode;
}

export function PolicyFrame({ path, owner, children }: FrameProps): ReactNode {
  const tabs = {
    "/policy": "Rules",
    ...(owner && { "/policy/edit": "All values" }),
    "/policy/versions": "Versions",
    "/policy/replay": "Replay",
  };
  return (
    <Page
      title="Policy"
      description="What your agents may pay. Every change is previewed and tested on your own history first."
      actions={<Tabs label="Policy views" tabs={tabs} current={path} />}
    >
      {children}
    </Page>
  );
}
