import { AgentsTable } from "@/components/agents/agents-table";
import { CreateKey } from "@/components/agents/key-forms";
import { KeysTable } from "@/components/agents/keys-table";
import { SetUp } from "@/components/agents/set-up";
import { MandatesSection } from "@/components/mandates/mandates-section";
import { Card, Page, Pager } from "@/components/ui";
import { guardedPage } from "@/lib/http/pages/guard";
import { listRevokedKeys } from "@/lib/identity/agent-keys";
import { listAgents } from "@/lib/reports/agents";
import { packagePath } from "@/lib/system/package-path";
import type { Metadata } from "next";

export const metadata: Metadata = { title: "Agents" };

const REVOKED_SHOWN = 5;

export default guardedPage("viewer", async ({ runtime, caller, origin, isOwner, query: { cursor } }) => {
  const { agents, nextCursor } = await listAgents(runtime, cursor);
  const revoked = isOwner ? await listRevokedKeys(runtime, REVOKED_SHOWN) : [];
  const server = {
    url: origin,
    stdio: { command: process.execPath, args: [packagePath("bin", "tripwire.js"), "mcp"] },
  };

  const advice =
    "Give an agent its Tripwire key and nothing else. One that also holds a wallet can pay without asking.";
  return (
    <Page title="Agents" description={isOwner && advice} actions={isOwner && <CreateKey server={server} />}>
      {isOwner && (
        <div className="grid items-start gap-5 lg:grid-cols-2">
          <Card
            title="Connect an agent"
            description="Give its SDK a base URL, start it with tripwire run, or add the MCP server. A new key comes with this filled in."
          >
            <SetUp connection={{ ...server, key: "<agent key>" }} />
          </Card>
          <Card flush title="Keys" description="A key decides which agent is paying, and which receipts it may read.">
            <KeysTable server={server} keys={[...agents.flatMap(({ keys }) => keys), ...revoked]} />
          </Card>
        </div>
      )}
      <Card flush title="Spend" description="What each agent has paid, by UTC day and month.">
        <AgentsTable agents={agents} caller={caller} />
        <Pager nextCursor={nextCursor} />
      </Card>
      <MandatesSection />
    </Page>
  );
});
