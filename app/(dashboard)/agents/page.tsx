import type { Metadata } from "next";
import type { ReactNode } from "react";
import { AgentsTable } from "@/components/agents/agents-table";
import { CreateKey } from "@/components/agents/create-key";
import { IssuedKeyDialog } from "@/components/agents/issued-key";
import { KeysTable } from "@/components/agents/keys-table";
import { SetUp } from "@/components/agents/set-up";
import { MandatesSection } from "@/components/mandates/mandates-section";
import { Card } from "@/components/ui/card";
import { Page } from "@/components/ui/page";
import { Pager } from "@/components/ui/pager";
import { requirePage } from "@/lib/http/pages/guard";
import { listAgents } from "@/lib/reports/agents";
import { packagePath } from "@/lib/system/package-path";

export const metadata: Metadata = { title: "Agents" };

interface AgentsPageProps {
  searchParams: Promise<{ cursor?: string | string[] }>;
}

export default async function AgentsPage({ searchParams }: AgentsPageProps): Promise<ReactNode> {
  const { runtime, caller, origin } = await requirePage("viewer", "/agents");
  const [cursor] = [(await searchParams).cursor].flat();
  const { agents, nextCursor } = await listAgents(runtime, cursor);
  const isOwner = caller.role === "owner";
  const server = {
    url: origin,
    stdio: { command: process.execPath, args: [packagePath("bin", "tripwire.js"), "mcp"] },
  };

  const spend = (
    <Card flush title="Spend" description="What each agent has paid, by UTC day and month.">
      <AgentsTable agents={agents} canAct={isOwner} />
      <Pager path="/agents" query={{ cursor }} nextCursor={nextCursor} />
    </Card>
  );
  if (!isOwner) {
    return (
      <Page title="Agents">
        {spend}
        <MandatesSection />
      </Page>
    );
  }
  return (
    <IssuedKeyDialog server={server}>
      <Page
        title="Agents"
        description="Give an agent its Tripwire key and nothing else. One that also holds a wallet can pay without asking."
        actions={<CreateKey agentIds={agents.map(({ agentId }) => agentId)} />}
      >
        {spend}
        <div className="grid items-start gap-5 lg:grid-cols-2">
          <Card flush title="Keys" description="A key decides which agent is paying, and which receipts it may read.">
            <KeysTable keys={agents.flatMap(({ keys }) => keys)} />
          </Card>
          <Card title="Connect an agent" description="A new key comes with this filled in.">
            <SetUp connection={{ ...server, key: "<agent key>" }} />
          </Card>
        </div>
        <MandatesSection />
      </Page>
    </IssuedKeyDialog>
  );
}
