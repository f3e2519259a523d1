import { Page, Tabs } from "@/components/ui";
import type { ReactNode } from "react";
import { requirePage } from "@/lib/http/pages/guard";

export async function PolicyFrame({ path, children }: { path: string; children: ReactNode }): Promise<ReactNode> {
  const { caller } = await requirePage("viewer");
  const tabs = {
    "/policy": "Rules",
    ...(caller.role === "owner" && { "/policy/edit": "All values" }),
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
