import { execFile } from "node:child_process";
import { promisify } from "node:util";
import { generatePrivateKey } from "viem/accounts";
import { afterAll, beforeEach, expect, onTestFinished, test } from "vitest";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { settle } from "@/e2e/fakes/merchant/facilitator";
import { BASE, offer, v2Quote } from "@/e2e/fakes/merchant/quotes";
import { type Move, type Reply, startMerchant } from "@/e2e/fakes/merchant/server";
import { startServer } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";

const AGENT_KEY = "agent-key-0123456789abcdef0123";
const chain = await startChain();
const merchant = await startMerchant();
beforeEach(() => chain.reset());
afterAll(() => Promise.all([chain.close(), merchant.close()]));

async function start(folder: string) {
  const server = await startServer({
    folder,
    policy: { allowanceUsd: 10, perPaymentCapUsd: 1, knownPayees: ["localhost"] },
    env: {
      ...merchant.env,
      TRIPWIRE_RAIL: "x402",
      X402_NETWORKS: BASE.network,
      X402_PRIVATE_KEY: generatePrivateKey(),
      TRIPWIRE_OWNER_TOKEN: "owner-token-0123456789abcdef01",
      TRIPWIRE_AGENT_KEYS: `research-agent:${AGENT_KEY}`,
    },
  });
  onTestFinished(server.stop);
  const via = (url: string) => url.replace("https://", `${server.url}/api/pay/`);
  return { ...server, via, buy: (url: string) => fetch(via(url), { headers: { "tripwire-key": AGENT_KEY } }) };
}

test("a client that offers to upgrade to HTTP/2, as Java's does, is answered in HTTP/1.1", async () => {
  const { url, via } = await start(scratchFolder());
  const upgrading = async (...args: string[]) =>
    (await promisify(execFile)("curl", ["--silent", "--show-error", "--http2", ...args])).stdout;
  const echo = via(merchant.route(({ body }) => ({ status: 200, body })));

  for (let round = 0; round < 2; round++) {
    expect(JSON.parse(await upgrading(`${url}/api/health`))).toEqual({ ok: true });
    expect(await upgrading("--header", `Tripwire-Key: ${AGENT_KEY}`, "--data", "tide", echo)).toBe("tide");
  }
});

test("answers that a shutdown interrupts are asked for again after the restart", async () => {
  const cent = offer(0.01, { maxTimeoutSeconds: 300 });
  const extensions = { "payment-identifier": { info: { required: true }, schema: {} } };
  function sellsSlowly(stall: (headers: Reply["headers"]) => Move) {
    let sold: Reply | undefined;
    return merchant.route(async ({ payment }) => {
      if (!payment) return v2Quote([cent], { extensions });
      if (sold) return sold;
      const { headers } = await settle(chain, payment, cent);
      sold = { status: 200, headers, body: "the goods" };
      return stall(headers);
    });
  }
  const urls = [
    sellsSlowly(() => "hang"),
    sellsSlowly((headers) => ({ status: 200, headers, body: "the go", unfinished: "hang" })),
  ];
  const folder = scratchFolder();
  const first = await start(folder);
  const interrupted = Promise.allSettled(urls.map(async (url) => (await first.buy(url)).text()));
  await expect.poll(() => chain.transfers).toHaveLength(2);
  await Promise.all([first.kill("SIGTERM"), interrupted]);

  const second = await start(folder);
  const answers = await Promise.all(urls.map(async (url) => (await second.buy(url)).text().catch(() => "cut")));
  expect([answers, chain.transfers.length]).toEqual([["the goods", "the goods"], 2]);
});
