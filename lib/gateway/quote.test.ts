import { once } from "node:events";
import { afterAll, expect, test } from "vitest";
import { offer, v2Quote, WALLET_A } from "@/e2e/fakes/merchant/quotes";
import { serveHttps, startMerchant } from "@/e2e/fakes/merchant/server";
import { apiFetch } from "@/e2e/support/api-fetch";
import { AGENT_KEY, OWNER_TOKEN, testGateway, type TestGatewayOptions } from "@/e2e/support/gateway";
import { ORIGIN, routeCaller } from "@/e2e/support/routes";
import { createClient } from "@/lib/client";
import { postQuote } from "@/lib/http/routes/intents";
import { listPayments } from "@/lib/payments/receipts/search";
import { halt } from "@/lib/safety/halt";

const merchant = await startMerchant();
afterAll(() => merchant.close());

async function start(options: Partial<TestGatewayOptions> = {}) {
  const { runtime } = await testGateway({ access: merchant.access, ...options });
  return { runtime, quote: (json: object) => routeCaller(runtime, { token: AGENT_KEY })(postQuote, { json }) };
}

test("gives the price and every offer, and pays and stores nothing", async () => {
  const { quote, runtime } = await start();
  const url = merchant.route(v2Quote([offer(0.02), { ...offer(0.01), network: "eip155:999999" }]));
  expect((await quote({ url, body: '{"port": "Brindle"}' })).body).toMatchObject({
    priceUsd: 0.02,
    payable: true,
    offers: [
      { protocol: "x402 v2", priceUsd: 0.02, network: "eip155:8453", asset: "USDC", payTo: [WALLET_A.toLowerCase()] },
      { priceUsd: null, problem: expect.stringContaining("does not know") },
    ],
  });
  expect(merchant.requestsTo(url)).toMatchObject([{ method: "POST", body: '{"port": "Brindle"}', payment: undefined }]);
  expect((await listPayments(runtime.db.read, {})).items).toEqual([]);
});

test("the typed client asks for one too", async () => {
  const client = createClient({ url: ORIGIN, agentKey: AGENT_KEY, fetch: apiFetch((await start()).runtime) });
  expect(await client.quote({ url: merchant.quoting(0.03) })).toMatchObject({ priceUsd: 0.03, payable: true });
});

test.each([
  ["a price above the cap", v2Quote([offer(2)]), { perPaymentCapUsd: 1 }, 2, "over_payment_cap"],
  ["a denied wallet", v2Quote([offer(0.01)]), { denyList: [WALLET_A] }, 0.01, "payee_denied"],
  ["a free answer", { status: 200 }, {}, 0, "nothing_to_pay"],
  ["a merchant's fault", { status: 500 }, {}, null, "price_unreadable"],
  ["a 402 with no offer", { status: 402 }, {}, null, "price_unreadable"],
])("%s is not payable", async (_name, reply, policy, priceUsd, code) => {
  const { body } = await (await start({ policy })).quote({ url: merchant.route(reply) });
  expect(body).toMatchObject({ priceUsd, payable: false, code, reason: expect.any(String) });
});

test("hangs up on a free answer that never ends", async () => {
  let closed: Promise<unknown> | undefined;
  const endless = await serveHttps((_request, response) => {
    closed = once(response, "close");
    response.write("the start");
  });
  const { body } = await (await start()).quote({ url: endless.origin });
  await closed;
  await endless.close();
  expect([body.priceUsd, JSON.stringify(body).includes("the start")]).toEqual([0, false]);
});

test("sends nothing to a denied payee, past the rate limit or during a halt", async () => {
  const url = merchant.quoting(0.01);
  const denied = await start({ policy: { knownPayees: [], denyList: ["localhost"] } });
  expect((await denied.quote({ url })).body.code).toBe("payee_denied");
  const { quote, runtime } = await start({ env: { TRIPWIRE_RATE_LIMIT_PER_MIN: "1" } });
  await halt(runtime, "owner");
  expect((await quote({ url })).body.code).toBe("halted");
  expect((await quote({ url })).status).toBe(429);
  expect(merchant.requestsTo(url)).toEqual([]);
});

test("refuses a name that leads to a private address", async () => {
  const resolve = async () => [{ address: "127.0.0.1", family: 4 }];
  const { quote } = await start({ access: { ...merchant.access, resolve } });
  const url = merchant.quoting(0.01);
  expect((await quote({ url: url.replace("localhost", "shop.example") })).body.code).toBe("url_not_public");
  expect(merchant.requestsTo(url)).toEqual([]);
});

test("lets none of Tripwire's keys and no payment header reach the merchant", async () => {
  const { quote } = await start();
  const url = merchant.quoting(0.01);
  const refused = [
    { headers: { "X-Payment": "e30=" } },
    { body: { key: AGENT_KEY } },
    { url: `${url}?k=${AGENT_KEY}` },
  ];
  for (const fields of refused) expect((await quote({ url, ...fields })).status).toBe(400);
  await quote({
    url,
    headers: { Authorization: `Bearer ${OWNER_TOKEN}`, "Tripwire-Key": AGENT_KEY, "X-Port": "Brindle" },
  });

  const sent = merchant.requestsTo(url).map(({ headers }) => headers);
  expect(sent).toMatchObject([{ "x-port": "Brindle" }]);
  expect(JSON.stringify(sent)).not.toMatch(/authorization|tripwire-key/);
});
