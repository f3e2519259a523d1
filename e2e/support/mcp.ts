import { Client, InMemoryTransport, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { onTestFinished } from "vitest";
import { forwardTo } from "@/lib/mcp/forward";
import { AGENT_SPECS } from "@/lib/mcp/payment-specs";
import { createMcpServer, type ToolSource } from "@/lib/mcp/server";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { ORIGIN } from "./routes";

function newClient(): Client {
  const client = new Client({ name: "test", version: "1" });
  onTestFinished(() => client.close());
  return client;
}

export async function clientOf(source: ToolSource): Promise<Client> {
  const [client, [near, far]] = [newClient(), InMemoryTransport.createLinkedPair()];
  await createMcpServer(source).connect(far);
  await client.connect(near);
  return client;
}

/** The official client on `/api/mcp`, straight or through what `tripwire mcp` serves. */
export const connectorsFor = (usualKey: string) => ({
  async direct(fetch: typeof globalThis.fetch, key = usualKey) {
    const client = newClient();
    const requestInit = { headers: { authorization: `Bearer ${key}` } };
    await client.connect(new StreamableHTTPClientTransport(new URL("/api/mcp", ORIGIN), { fetch, requestInit }));
    return client;
  },
  forwarded: (fetch: typeof globalThis.fetch, agentKey = usualKey) =>
    clientOf(forwardTo({ url: ORIGIN, agentKey, fetch }, () => undefined)),
});

/** Calls a tool, and holds its structured result to the tool's `output`. */
export async function call(client: Client, name: string, input: object = {}, onprogress?: (update: object) => void) {
  const {
    content,
    structuredContent,
    isError = false,
  } = await client.callTool({ name, arguments: { ...input } }, { onprogress });
  if (structuredContent) AGENT_SPECS.find((spec) => spec.name === name)?.output?.parse(structuredContent);
  return { text: (content[0] as { text: string }).text, isError, content, receipt: structuredContent as Receipt };
}
