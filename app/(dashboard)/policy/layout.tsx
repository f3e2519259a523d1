import type { ReactNode } from "react";
import { CodeLabels } from "@/components/policy/code-labels";
import { CODES, labelOf } from "@/lib/ladder/codes";
import { requirePage } from "@/lib/http/pages/guard";
import { Page, Tabs } from "@/components/ui";

const LABELS = Object.fromEntries(CODES.map((code) => [code, labelOf(code)]));

export default async function PolicyLayout({ children }: { children: ReactNode }): Promise<ReactNode> {
  const { isOwner } = await requirePage("viewer");
  const tabs = {
    "/policy": "Rules",
    ...(isOwner && { "/policy/edit": "All values" }),
    "/policy/versions": "Versions",
    "/policy/replay": "Replay",
  };
  return (
    <Page
      title="Policy"
      description="What your agents may pay. Every change is previewed and tested on your own history first."
      actions={<Tabs label="Policy views" tabs={tabs} />}
    >
      <CodeLabels labels={LABELS}>{children}</CodeLabels>
    </Page>
  );
}
