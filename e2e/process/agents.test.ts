import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { Client, StreamableHTTPClientTransport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { generatePrivateKey } from "viem/accounts";
import { afterAll, expect, onTestFinished, test } from "vitest";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { startOfficialMerchant } from "@/e2e/fakes/merchant/official";
import { call } from "@/e2e/support/mcp";
import { PROGRAM, startServer } from "@/e2e/support/server";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { packagePath } from "@/lib/system/package-path";

const KEY = "tides-key-0123456789abcdef01";
const TASK = "Plan next week's sailings";

const chain = await startChain();
const merchant = await startOfficialMerchant(chain);
const TIDES = `${merchant.origin}/tides`;
const server = await startServer({
  policy: {
    allowanceUsd: 10,
    perPaymentCapUsd: 1,
    ownerMinUsd: 0.05,
    knownPayees: ["localhost"],
    denyList: ["mixer.example"],
  },
  env: {
    ...merchant.env,
    TRIPWIRE_RAIL: "x402",
    X402_NETWORKS: "eip155:8453",
    X402_PRIVATE_KEY: generatePrivateKey(),
    TRIPWIRE_OWNER_TOKEN: "owner-token-0123456789abcdef",
    TRIPWIRE_AGENT_KEYS: `tides-agent:${KEY}`,
  },
});
afterAll(() => Promise.all([server.stop(), merchant.close(), chain.close()]));

const TRANSPORTS = {
  http: () =>
    new StreamableHTTPClientTransport(new URL("/api/mcp", server.url), {
      requestInit: { headers: { authorization: `Bearer ${KEY}` } },
    }),
  stdio: () =>
    new StdioClientTransport({
      command: process.execPath,
      args: [PROGRAM, "mcp"],
      cwd: server.folder,
      env: { TRIPWIRE_URL: server.url, TRIPWIRE_AGENT_KEY: KEY },
    }),
};

async function connect(transport: Parameters<Client["connect"]>[0], mode: "legacy" | "auto" = "legacy") {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  onTestFinished(() => client.close());
  await client.connect(transport);

  async function pay(fields: object, onWaitingForOwner?: (id: string) => void, signal?: AbortSignal) {
    const intent = { agentTask: TASK, payee: "localhost", payeeName: "Tides", category: "data", purpose: "Tide table" };
    const { content, structuredContent, isError } = await client.callTool(
      { name: "tripwire_pay", arguments: { ...intent, url: TIDES, amountUsd: 0.01, ...fields } },
      {
        signal,
        onprogress: ({ message = "" }) =>
          message.includes("pending_human") && onWaitingForOwner?.(message.split(" ")[0]!),
      },
    );
    return { text: (content[0] as { text: string }).text, receipt: structuredContent as Receipt, isError };
  }
  return { client, pay };
}

test.each([
  ["http", "legacy"],
  ["http", "auto"],
  ["stdio", "legacy"],
  ["stdio", "auto"],
] as const)(
  "the official MCP client pays, is blocked, waits for the owner and reads its policy: %s, %s",
  async (way, mode) => {
    merchant.reset();
    const { client, pay } = await connect(TRANSPORTS[way](), mode);
    const transfersBefore = chain.transfers.length;
    const { tools } = await client.listTools();
    expect(tools.map(({ name }) => name)).toEqual(
      ["pay", "receipt", "policy", "fetch", "quote", "find"].map((name) => `tripwire_${name}`),
    );

    expect((await pay({})).text).toMatch(/^APPROVED: \$0\.01 .*<untrusted_\w+>\n\{"tide":"low"\}/s);
    const blocked = await pay({ payee: "mixer.example", url: "https://mixer.example/" });
    expect(blocked.text).toMatch(/^BLOCKED \(payee_denied\).*do not pay another way/s);

    merchant.terms.price = "$0.06";
    const { receipt } = await pay({ amountUsd: 0.06 }, (id) =>
      server.call("POST", `/api/stepup/${id}`, { answer: "approved" }),
    );
    expect(receipt).toMatchObject({ status: "approved", decidedTier: 3 });
    const looked = await client.callTool({ name: "tripwire_receipt", arguments: { id: receipt.id } });
    expect(looked.structuredContent).toEqual(receipt);

    const policy = await client.callTool({ name: "tripwire_policy" });
    expect(policy.structuredContent).toMatchObject({ agentId: "tides-agent", allowanceUsd: 10, perPaymentCapUsd: 1 });
    expect(chain.transfers.length - transfersBefore).toBe(2);
  },
);

test.each(["http", "stdio"] as const)("the official MCP client finds, quotes and fetches: %s", async (way) => {
  merchant.reset();
  const { client } = await connect(TRANSPORTS[way](), "auto");
  const use = (name: string, input: object) => call(client, `tripwire_${name}`, input);

  expect((await use("find", { query: "local" })).text).toContain("knows: localhost");
  expect((await use("quote", { url: TIDES })).text).toMatch(/^PAYABLE: \$0\.01/);
  expect(merchant.payments).toHaveLength(0);
  expect((await use("fetch", { url: TIDES })).text).toMatch(/^APPROVED: \$0\.01 .*<untrusted_\w+>\n\{"tide":"low"\}/s);
  const free = await use("fetch", { url: `${merchant.origin}/nowhere`, body: { text: "tide ".repeat(60_000) } });
  expect(free.text).toMatch(/^FREE.*HTTP 4\d\d/s);
  expect(merchant.payments).toHaveLength(1);
});

// The older protocol cancels in a request of its own, and the newer one drops the connection.
test.each(["legacy", "auto"] as const)(
  "a keyless call that an HTTP client gave up on is paid once: %s",
  async (mode) => {
    merchant.reset();
    merchant.terms.price = "$0.07";
    const { client, pay } = await connect(TRANSPORTS.http(), mode);
    const giveUp = new AbortController();
    await expect(pay({ amountUsd: 0.07 }, (id) => giveUp.abort(id), giveUp.signal)).rejects.toThrow();
    const id: string = giveUp.signal.reason;
    await client.callTool({ name: "tripwire_policy" });
    await server.call("POST", `/api/stepup/${id}`, { answer: "approved" });
    await client.callTool({ name: "tripwire_receipt", arguments: { id, waitSeconds: 30 } });

    expect((await pay({ amountUsd: 0.07, waitSeconds: 0 })).receipt).toMatchObject({ id, status: "approved" });
    expect(merchant.payments).toHaveLength(1);
  },
);

test("the package's fetch wrapper returns the bought body, and a price above its ceiling is not signed", async () => {
  merchant.reset();
  const agent = `
    import { createClient } from "tripwire/client";
    const [url, agentKey, agentTask, tides] = process.argv.slice(1);
    const paidFetch = createClient({ url, agentKey }).wrapFetch({ agentTask, maxUsd: 0.04 });
    const bought = await (await paidFetch(tides)).json();
    const { kind, receipt } = await paidFetch(tides, { tripwire: { maxUsd: 0.005 } }).catch((refusal) => refusal);
    console.log(JSON.stringify([bought, kind, receipt.code]));`;
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ["--input-type=module", "-e", agent, server.url, KEY, TASK, TIDES],
    { cwd: packagePath(), env: { ...merchant.env, NODE_ENV: "test" } },
  );

  expect(JSON.parse(stdout)).toEqual([{ tide: "low" }, "blocked", "price_above_amount"]);
  expect(merchant.payments).toHaveLength(1);
});
