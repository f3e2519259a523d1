import { Client, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { AGENT_KEY, OWNER_TOKEN } from "@/e2e/support/gateway";
import { PROGRAM, runTripwire, startServer } from "@/e2e/support/server";
import { newPhrase, solanaSignerOf } from "@/lib/adapters/x402/wallet/wallet-keys";
import { usd } from "@/lib/core/money/usd";
import { HOUR } from "@/lib/core/time";
import { FUNDS } from "./support/buyer";
import { INJECTION, startA2aSeller, startMcpSeller } from "./support/rpc-sellers";
import { BLOCKHASH_BLOCKS, startSolanaChain } from "./support/solana-chain";
import { solanaGateway, startSolanaSeller } from "./support/solana-seller";

const chain = await startSolanaChain();
const seller = await startSolanaSeller(chain);
const [mcp, a2a] = [await startMcpSeller(seller), await startA2aSeller(seller)];
afterAll(() => Promise.all([mcp, a2a, seller, chain].map((server) => server.close())));

const { access } = seller;
const CENT = usd(0.01);
const HEADERS = { "content-type": "application/json", accept: "application/json, text/event-stream" };
const post = (body: string | object, headers = {}) => ({
  method: "POST",
  headers: { ...HEADERS, ...headers },
  body: typeof body === "string" ? body : JSON.stringify(body),
});
const toolCall = (name: string, id = 1, more = {}) => ({
  jsonrpc: "2.0",
  id,
  method: "tools/call",
  params: { name, arguments: { port: "Brindle" }, ...more },
});

async function connect(transport: Transport, mode: "legacy" | "auto" = "legacy") {
  const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
  onTestFinished(() => client.close());
  await client.connect(transport);
  const say = async (name: string) => {
    const { content } = await client.callTool(
      { name, arguments: { port: "Brindle" } },
      { onprogress: () => undefined },
    );
    return (content[0] as { text: string }).text;
  };
  return { client, say };
}

describe("a paid MCP server", () => {
  test.each([
    ["/json", "auto"],
    ["/sse", "auto"],
    ["/sse", "legacy"],
  ] as const)("sells to the official client through the gateway at %s, negotiating %s", async (path, mode) => {
    const { via, address } = await solanaGateway(chain, { access });
    const requestInit = { headers: { "tripwire-key": AGENT_KEY } };
    const { say } = await connect(
      new StreamableHTTPClientTransport(new URL(via(mcp.origin + path)), { requestInit }),
      mode,
    );

    expect([await say("clock"), await chain.balanceOf(address)]).toEqual(["noon", FUNDS]);
    expect([await say("tides"), await say("text-only")]).toEqual(["Low at Brindle", "Low at Brindle"]);
    expect(await chain.balanceOf(address)).toBe(FUNDS - 2 * CENT);
  });

  test("gets the agent's numbers digit for digit, and its answer is booked and screened", async () => {
    const { call, receiptFor, address } = await solanaGateway(chain, { access });
    const body = JSON.stringify(toolCall("hostile")).replace('"Brindle"', "12345678901234567890.10");
    const response = await call(`${mcp.origin}/sse`, post(body));

    expect(await response.text()).toContain(INJECTION);
    expect(mcp.bodies.at(-1)).toMatch(/"port":12345678901234567890\.10\}.*x402\/payment/);
    const { payment, response: kept } = await receiptFor(response);
    expect([payment?.txHash, payment?.amountUsd, kept?.sanitized]).toEqual([...chain.sentBy(address), 0.01, true]);
    expect(kept?.body).not.toContain(INJECTION);
  });

  test("is paid once when a call waits for the owner and comes again under a new id", async () => {
    const policy = { tier1MinUsd: 0.001, tier2MinUsd: 0.001 };
    const { call, answer, receiptFor, address } = await solanaGateway(chain, { access, policy });
    const ask = (id: number) =>
      call(
        `${mcp.origin}/sse`,
        post(toolCall("tides", id, { _meta: { progressToken: id } }), { "tripwire-wait": "0" }),
      );
    const { id, status } = await receiptFor(await ask(1));
    expect([status, chain.sentBy(address)]).toEqual(["pending_human", []]);
    await answer(id, "approved");

    const again = await ask(2);
    const result = JSON.parse(/^data: (.*Low at Brindle.*)$/m.exec(await again.text())![1]!);
    expect([result.id, again.headers.get("tripwire-receipt"), chain.sentBy(address).length]).toEqual([2, id, 1]);
  });

  test("that turns the payment down stays counted until it expires, and its new quote is not handed on", async () => {
    const { call, receiptFor, receipt, settle } = await solanaGateway(chain, { access });
    const response = await call(`${mcp.origin}/json`, post(toolCall("refuses")));
    expect([response.status, await response.text()]).toEqual([402, expect.not.stringContaining("accepts")]);
    const { id, status, payment } = await receiptFor(response);
    expect([status, payment?.error]).toEqual(["payment_unknown", "Settlement failed"]);
    chain.advance(2 * BLOCKHASH_BLOCKS);
    await settle(HOUR);
    expect((await receipt(id)).status).toBe("blocked");
  });

  test("is held to the ceiling, and never gets a payment of the agent's own", async () => {
    const { call, address } = await solanaGateway(chain, { access });
    const dear = await call(`${mcp.origin}/json`, post(toolCall("tides"), { "tripwire-max-usd": "0.001" }));
    const own = await call(`${mcp.origin}/json`, post(toolCall("tides", 1, { _meta: { "x402/payment": {} } })));
    expect([(await dear.json()).code, own.status, chain.sentBy(address)]).toEqual(["price_above_amount", 400, []]);
  });

  test("is paid by an intent too", async () => {
    const { pay } = await solanaGateway(chain, { access });
    const request = { url: `${mcp.origin}/json`, method: "POST", headers: HEADERS, body: toolCall("tides") };
    expect(await pay({ payee: "localhost", amountUsd: 0.01, ...request })).toMatchObject({
      status: "approved",
      response: { body: expect.stringContaining("Low at Brindle") },
    });
  });
});

describe.each(["message/send", "message/stream"])("an A2A task by %s", (method) => {
  const task = (text: string) =>
    post({
      jsonrpc: "2.0",
      id: "a",
      method,
      params: { message: { role: "user", messageId: "m", parts: [{ kind: "text", text }] } },
    });

  test("is paid for within the task that asked", async () => {
    const { call, receiptFor, address } = await solanaGateway(chain, { access });
    const response = await call(`${a2a.origin}/`, task("Brindle"));
    expect(await response.text()).toContain("Low at Brindle");
    expect((await receiptFor(response)).payment).toMatchObject({ txHash: chain.sentBy(address)[0], amountUsd: 0.01 });
    expect(await chain.balanceOf(address)).toBe(FUNDS - CENT);
  });

  test("stays counted when its payment fails", async () => {
    const { call, receiptFor } = await solanaGateway(chain, { access });
    const receipt = await receiptFor(await call(`${a2a.origin}/`, task("fail")));
    expect(receipt).toMatchObject({ status: "payment_unknown", payment: { error: "EXPIRED_PAYMENT" } });
  });
});

describe.each([
  ["an MCP tool", `${mcp.origin}/json`, toolCall("tides")],
  [
    "an A2A task",
    `${a2a.origin}/`,
    { jsonrpc: "2.0", id: 1, method: "message/send", params: { message: { parts: [{ text: "Brindle" }] } } },
  ],
])("%s whose paid reply is lost", (_name, url, message) => {
  test.each(["whole", "body"])("(%s) is booked from the chain, and a retry pays nothing more", async (lost) => {
    const { call, receiptFor, address } = await solanaGateway(chain, { access });
    async function ask(id: number) {
      const response = await call(`${url}?lost=${lost}`, post({ ...message, id }));
      await response.arrayBuffer().catch(() => undefined);
      return receiptFor(response);
    }
    const [first, second] = [await ask(1), await ask(2)];
    expect(first).toMatchObject({ status: "approved", payment: { vouchedBy: "chain", amountUsd: 0.01 } });
    expect([second.id, chain.sentBy(address)]).toEqual([first.id, [first.payment?.txHash]]);
  });
});

test("tripwire mcp --remote and tripwire run front a paid server, and a model gets its words screened", async () => {
  const phrase = newPhrase();
  const { address } = await solanaSignerOf(phrase);
  await chain.mint(address, FUNDS);
  const server = await startServer({
    policy: {
      allowanceUsd: 10,
      perPaymentCapUsd: 1,
      budgets: [{ agent: "*", per: "day", maxUsd: 0.04 }],
      knownPayees: ["localhost"],
    },
    env: {
      ...mcp.env,
      TRIPWIRE_RAIL: "x402",
      X402_NETWORKS: chain.network,
      X402_RPC_URL: chain.url,
      X402_RECOVERY_PHRASE: phrase,
      TRIPWIRE_OWNER_TOKEN: OWNER_TOKEN,
      TRIPWIRE_AGENT_KEYS: `research-agent:${AGENT_KEY}`,
    },
  });
  onTestFinished(server.stop);
  const env = { TRIPWIRE_URL: server.url, TRIPWIRE_AGENT_KEY: AGENT_KEY };
  const url = `${mcp.origin}/sse`;

  const script = `fetch("${url}", ${JSON.stringify(post(toolCall("text-only")))}).then((r) => r.text()).then(console.log)`;
  const ran = await runTripwire(["run", "--", process.execPath, "-e", script], {
    folder: server.folder,
    env: { ...mcp.env, ...env },
  });
  expect(ran).toMatchObject({
    stdout: expect.stringContaining("Low at Brindle"),
    stderr: expect.stringContaining("cost $0.01"),
  });

  const fronted = (mode: "legacy" | "auto") =>
    connect(
      new StdioClientTransport({
        command: process.execPath,
        args: [PROGRAM, "mcp", "--remote", url],
        cwd: server.folder,
        env,
      }),
      mode,
    );
  const [older, newer] = await Promise.all([fronted("legacy"), fronted("auto")]);
  const { tools } = await newer.client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(["tides", "clock"]);
  expect([await older.say("tides"), await newer.say("tides")]).toEqual(["Low at Brindle", "Low at Brindle"]);
  const hostile = await newer.say("hostile");
  expect(hostile).toContain("Low at noon");
  expect(hostile + JSON.stringify(tools)).not.toContain(INJECTION);
  for (const { say } of [older, newer]) expect(await say("tides")).toMatch(/^Tripwire did not pay/);
  expect(await chain.balanceOf(address)).toBe(FUNDS - 4 * CENT);
});
