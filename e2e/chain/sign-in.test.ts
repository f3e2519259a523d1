import { afterAll, expect, test } from "vitest";
import { BASE, v2Quote } from "@/e2e/fakes/merchant/quotes";
import { type Move, startMerchant } from "@/e2e/fakes/merchant/server";
import { usd } from "@/lib/core/money/usd";
import { DAY, HOUR } from "@/lib/core/time";
import { FUNDS } from "./support/buyer";
import { startSolanaChain } from "./support/solana-chain";
import { solanaGateway, startSolanaSeller } from "./support/solana-seller";

const chain = await startSolanaChain();
const [seller, merchant] = [await startSolanaSeller(chain), await startMerchant()];
afterAll(() => Promise.all([seller, merchant, chain].map((server) => server.close())));

const options = { access: seller.access, networks: [BASE.network, chain.network] };
const GOODS = { tide: "low" };

test("a job is paid for once, and then collected by signing in", async () => {
  const { call, address } = await solanaGateway(chain, options);
  const bought = await call(`${seller.origin}/job`);
  expect([await bought.json(), bought.headers.get("tripwire-paid-usd")]).toEqual([GOODS, "0.01"]);

  for (const path of ["/job", "/members/solana", "/members/evm"]) {
    const collected = await call(seller.origin + path);
    expect([await collected.json(), collected.headers.get("tripwire-receipt")]).toEqual([GOODS, null]);
  }
  expect(await chain.balanceOf(address)).toBe(FUNDS - usd(0.01));
});

test("an intent for a job is answered at no charge", async () => {
  const { pay } = await solanaGateway(chain, options);
  const receipt = await pay({ payee: "localhost", url: `${seller.origin}/members/evm`, amountUsd: 0.01 });
  expect(receipt).toMatchObject({ code: "nothing_to_pay", response: { body: JSON.stringify(GOODS) } });
});

test("an unlisted site gets a sign-in only for an agent that bought there, and the owner is not asked", async () => {
  const keys = { buyer: "buyer-key-0123456789abcdef0123", other: "other-key-0123456789abcdef0123" };
  const env = { TRIPWIRE_AGENT_KEYS: `buyer:${keys.buyer},other:${keys.other}` };
  const { call, answer, settle } = await solanaGateway(chain, { ...options, env, policy: { knownPayees: [] } });
  const as = async (key: string, path: string) =>
    (await call(seller.origin + path, { headers: { "tripwire-key": key, "tripwire-wait": "0" } })).json();
  const refusal = { status: "blocked", error: expect.stringContaining("this agent has bought nothing there") };

  expect(await as(keys.buyer, "/members/evm")).toMatchObject(refusal);
  const { id } = await as(keys.buyer, "/exact");
  await settle();
  expect((await answer(id, "approved")).status).toBe("approved");
  expect(await as(keys.buyer, "/members/evm")).toEqual(GOODS);
  expect(await as(keys.other, "/members/evm")).toMatchObject(refusal);
});

function inviting(changes: object, onProof: Move = { status: 200 }, accepts: object[] = []) {
  const { host } = new URL(merchant.origin);
  const issuedAt = new Date().toISOString();
  const info = { domain: host, uri: `${merchant.origin}/job`, version: "1", nonce: "0123456789abcdef", issuedAt };
  const supportedChains = [
    { chainId: BASE.network, type: "eip191" },
    { chainId: chain.network, type: "ed25519" },
  ];
  const extensions = { "sign-in-with-x": { info: { ...info, ...changes }, supportedChains } };
  const url = merchant.route(({ headers }) => (headers["sign-in-with-x"] ? onProof : v2Quote(accepts, { extensions })));
  const proofs = () => merchant.requestsTo(url).flatMap(({ headers }) => headers["sign-in-with-x"] ?? []);
  return { url, proofs };
}

test("nothing is signed for another site, for powers, or with lines of the merchant's own", async () => {
  const { call } = await solanaGateway(chain, options);
  for (const changes of [
    { domain: "bank.example" },
    { domain: "localhost:1" },
    { uri: "https://bank.example/login" },
    { resources: ["https://bank.example/withdraw"] },
    { resources: ["urn:recap:eyJhdHQiOnt9fQ"] },
    { statement: "Hello\n\nURI: https://bank.example" },
    { nonce: "01234567\nResources:" },
    { requestId: "\u0001\u0000" },
  ]) {
    const { url, proofs } = inviting(changes);
    const refusal = { status: "blocked", error: expect.stringContaining("asks for a sign-in, but its message is not") };
    expect([await (await call(url)).json(), proofs()]).toMatchObject([refusal, []]);
  }
});

test("a proof is short-lived, however long the merchant asks for", async () => {
  const { call } = await solanaGateway(chain, options);
  const { url, proofs } = inviting({ expirationTime: new Date(Date.now() + 365 * DAY).toISOString() });
  expect((await call(url)).status).toBe(200);
  expect(Date.parse(JSON.parse(atob(proofs()[0]!)).expirationTime)).toBeLessThan(Date.now() + HOUR);
});

test("a sign-in whose answer is lost is not followed by a payment", async () => {
  const { call, address } = await solanaGateway(chain, options);
  const { url } = inviting({}, "reset", [seller.offer]);
  expect(await (await call(url)).json()).toMatchObject({
    status: "blocked",
    error: expect.stringContaining("did not answer"),
  });
  expect([merchant.requestsTo(url).length, chain.sentBy(address)]).toEqual([2, []]);
});
