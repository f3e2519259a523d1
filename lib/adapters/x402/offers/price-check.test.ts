import { gzipSync } from "node:zlib";
import { afterAll, describe, expect, test } from "vitest";
import {
  BASE_SEPOLIA,
  mppChallenge,
  offer,
  SOLANA,
  v1Quote,
  v2Quote,
  WALLET_A,
  WALLET_B,
} from "@/e2e/fakes/merchant/quotes";
import { type Move, type Reply, startMerchant } from "@/e2e/fakes/merchant/server";
import { MAX_USD, usd } from "@/lib/core/money/usd";
import type { MerchantRequest } from "@/lib/payments/merchants";
import { firstBytes } from "@/lib/system/streams";
import { connectMerchants, type MerchantAccess } from "@/lib/adapters/merchants/client";
import { isPublicAddress } from "@/lib/adapters/merchants/address-guard";
import { createWalletPriceCheck } from "./price-check";

const merchant = await startMerchant();
afterAll(() => merchant.close());

function check(
  url: string,
  options: Partial<MerchantAccess> = {},
  request: Partial<MerchantRequest> = {},
  payee = "localhost",
) {
  return createWalletPriceCheck(connectMerchants({ ...merchant.access, ...options }))({
    paymentId: "pi_1",
    idempotencyKey: "key",
    agentId: "agent",
    payee,
    maxMicros: usd(1),
    request: { url, method: "GET", headers: {}, ...request },
  });
}

const cent = (changes = {}) => v2Quote([offer(0.01, changes)]);
const challenged = (challenge: string | string[], reply: Reply = { status: 402 }): Reply => ({
  ...reply,
  headers: { ...reply.headers, "www-authenticate": challenge },
});
const ROBINHOOD_USDG = { network: "eip155:4663", asset: "0x5fc5360D0400a0Fd4f2af552ADD042D716F1d168" };
const MEGA_USD = { network: "eip155:4326", asset: "0xFAfDdbb3FC7688494971a79cc65DCa3EF82079E7" };

describe("the price of a quote", () => {
  test.each<[string, Reply, number]>([
    ["v2, in the header alone", cent(), 0.01],
    ["v1, in the body", v1Quote([offer(0.025)]), 0.025],
    ["v2, put in the body", { status: 402, body: { x402Version: 2, accepts: [offer(0.03)] } }, 0.03],
    ["an MPP charge", challenged(mppChallenge(0.025)), 0.025],
    ["MPP in cents", challenged(mppChallenge(0, { amount: "250", currency: "usd" })), 2.5],
    ["MPP among other challenges", challenged(`Basic realm="a, Payment", ${mppChallenge(1)}, ${mppChallenge(2)}`), 2],
    ["MPP on two header lines", challenged([mppChallenge(3), mppChallenge(2)]), 3],
    ["MPP beside Base and Solana", challenged(mppChallenge(0.01), v2Quote([offer(0.01), offer(0.01, SOLANA)])), 0.01],
    ["Base beside USDG on Robinhood Chain", v2Quote([offer(0.01), offer(0.01, ROBINHOOD_USDG)]), 0.01],
    ["the dearest of several", v2Quote([offer(0.01), offer(0.9), offer(0.02)]), 0.9],
    ["a dearer body under a cheap header", { ...v1Quote([offer(5)]), headers: cent().headers }, 5],
    ["real money beside test tokens", v2Quote([offer(9, BASE_SEPOLIA), offer(0.01)]), 0.01],
    ["upto, at its ceiling", v2Quote([offer(5, { scheme: "upto" })]), 5],
    ["18 decimals", cent({ ...MEGA_USD, amount: "10000000000000000" }), 0.01],
    ["dust, rounded up", cent({ ...MEGA_USD, amount: "1" }), 0.000001],
    ["decimals that the merchant claims", v2Quote([offer(5, { extra: { decimals: 18 } })]), 5],
    ["a 70-digit amount", cent({ amount: "9".repeat(70) }), MAX_USD],
    ["a 40 KB header", v2Quote([offer(0.01)], { extensions: { signed: "x".repeat(30_000) } }), 0.01],
    ["a header over a long HTML page", { ...cent(), body: `<html>${"x".repeat(300_000)}` }, 0.01],
  ])("%s", async (_name, reply, priceUsd) => {
    expect(await check(merchant.route(reply))).toMatchObject({
      state: "priced",
      priceMicros: usd(priceUsd),
      binding: false,
    });
  });

  test.each<[string, Move, RegExp]>([
    ["no terms", { status: 402, body: "Payment required" }, /gave no quote/],
    ["an unlisted token named USD Coin", cent({ asset: WALLET_B }), /cannot value/],
    ["an unlisted token beside USDC", v2Quote([offer(0.01), offer(0.01, { asset: WALLET_B })]), /cannot value/],
    ["USDC on BNB Chain", cent({ network: "eip155:56", amount: "10000000000000000" }), /does not know/],
    ["Base's token on another network", cent({ network: "eip155:1" }), /cannot value/],
    ["a Solana token in the wrong case", cent({ ...SOLANA, asset: SOLANA.asset.toLowerCase() }), /cannot value/],
    ["a decimal amount", cent({ amount: "0.01" }), /whole token units/],
    ["a negative amount", cent({ amount: "-1" }), /whole token units/],
    ["two amounts", cent({ maxAmountRequired: "5000000" }), /two different amounts/],
    ["batch settlement", cent({ scheme: "batch-settlement" }), /no full price/],
    ["an entry that is null", v2Quote([null]), /not an object/],
    ["a future version", v2Quote([offer(0.01)], { x402Version: 3 }), /version/],
    ["too many offers", v1Quote(Array.from({ length: 101 }, () => offer(0.01))), /more than 100/],
    ["an MPP session", challenged(mppChallenge(0.01, {}, "session")), /a unit or a period/],
    ["an MPP parameter given twice", challenged(`${mppChallenge(0.01)}, intent="charge"`), /well-formed/],
    ["a garbled header", { status: 402, headers: { "payment-required": "%%%" } }, /not base64/],
    ["an oversized body", { ...cent(), body: { padding: "x".repeat(300_000) } }, /too large/],
    ["an oversized header", v2Quote([offer(0.01)], { padding: "x".repeat(200_000) }), /could not be asked/],
    [
      "a body nested too deep to save",
      { ...cent(), body: `{"accepts":${"[".repeat(50_000)}${"]".repeat(50_000)}}` },
      /not readable/,
    ],
    ["429", { status: 429 }, /status 429/],
    ["500 with a quote", { ...cent(), status: 500 }, /status 500/],
    ["a dropped connection", "reset", /could not be asked/],
  ])("is unreadable with %s", async (_name, move, reason) => {
    const url = merchant.route(move);
    expect(await check(url)).toMatchObject({ state: "unreadable", reason: expect.stringMatching(reason) });
    expect(merchant.requestsTo(url)).toHaveLength(1);
  });

  const toNobody = mppChallenge(0.01, { recipient: undefined });
  test.each<[string, Reply, string]>([
    ["names the wallet", cent(), "priced"],
    ["names no recipient", challenged(toNobody), "refused"],
    ["names it in one offer and nobody in another", challenged(toNobody, cent()), "refused"],
  ])("is held to a wallet payee when it %s", async (_name, reply, state) => {
    expect(await check(merchant.route(reply), {}, {}, WALLET_A)).toMatchObject({ state });
  });

  test("comes with every wallet and the merchant's prose", async () => {
    const reply = v2Quote([offer(0.01), offer(0.02, { payTo: WALLET_B })], { resource: { description: "Tide table" } });
    expect(await check(merchant.route(reply))).toMatchObject({
      payTo: [WALLET_A, WALLET_B],
      merchantText: "Tide table",
      terms: { onePrice: false },
    });
  });
});

describe("the unpaid request", () => {
  test("is the agent's own, and a 2xx is handed back as free", async () => {
    const url = `${merchant.route({ status: 201, body: { ok: true } })}?q=1`;
    const quote = await check(url, {}, { method: "POST", headers: { "X-Trace": "7" }, body: { note: "é" } });
    expect(quote).toMatchObject({ state: "free", response: { status: 201 } });
    expect(quote.state === "free" && String((await firstBytes(quote.response.body, 100)).bytes)).toBe('{"ok":true}');
    expect(merchant.requestsTo(url)).toMatchObject([
      { method: "POST", body: '{"note":"é"}', headers: { "x-trace": "7", "content-type": "application/json" } },
    ]);
  });

  test("follows no redirect", async () => {
    const location = merchant.quoting(0.01);
    expect(await check(merchant.route({ status: 307, headers: { location } }))).toMatchObject({
      state: "free",
      response: { headers: { location } },
    });
    expect(merchant.requestsTo(location)).toEqual([]);
  });

  test("stops inflating a quote at the size limit", async () => {
    const body = gzipSync(Buffer.alloc(20_000_000, "{"));
    const quote = await check(merchant.route({ status: 402, headers: { "content-encoding": "gzip" }, body }));
    expect(quote).toMatchObject({ state: "unreadable", reason: expect.stringMatching(/too large/) });
  });

  test.each<[string, Move, Partial<MerchantAccess>]>([
    ["never answers", "hang", {}],
    ["never ends its body", { status: 402, body: "{", unfinished: "hang" }, {}],
    ["is never resolved", cent(), { resolve: () => new Promise(() => undefined) }],
  ])("gives up on a merchant that %s", async (_name, move, options) => {
    expect(await check(merchant.route(move), { silenceMs: 150, ...options })).toMatchObject({
      state: "unreadable",
    });
  });

  test("is not sent to a merchant whose certificate is not trusted", async () => {
    const url = merchant.quoting(0.01);
    expect(await check(url, { ca: undefined })).toMatchObject({ state: "unreadable" });
    expect(merchant.requestsTo(url)).toEqual([]);
  });
});

describe("the address guard", () => {
  const resolve = async () => [{ address: "127.0.0.1", family: 4 }];

  test.each([
    ["a name that resolves to loopback", "https://shop.example"],
    ["an IP literal", "https://127.0.0.1"],
    ["an IP literal in hex", "https://0x7f000001"],
    ["an IPv4-mapped literal", "https://[::ffff:127.0.0.1]"],
    ["plain http, even on a listed host", "http://localhost"],
  ])("refuses %s", async (_name, origin) => {
    const url = merchant.quoting(0.01);
    const quote = await check(url.replace("https://localhost", origin), { resolve });
    expect(quote).toMatchObject({ state: "refused", finding: { code: "url_not_public" } });
    expect(merchant.requestsTo(url)).toEqual([]);
  });

  test("lets a listed name through", async () => {
    const url = merchant.quoting(0.01).replace("localhost", "shop.example");
    expect(await check(url, { resolve, privateHosts: ["shop.example"] })).toMatchObject({ state: "priced" });
  });

  test("tells public addresses from all others", () => {
    const isPublic = ["93.184.216.34", "172.32.0.1", "2606:2800:220:1::1", "::ffff:93.184.216.34"];
    const others = `0.0.0.0 10.1.2.3 100.64.0.1 169.254.1.1 172.31.0.1 192.168.0.1 198.18.0.1 224.0.0.1 255.255.255.255
      :: ::1 ::a00:1 ::ffff:10.0.0.1 64:ff9b::a00:1 2002:a00:1:: fc00::1 fe80::1 fec0::1 nonsense`.split(/\s+/);
    expect([...isPublic, ...others].filter(isPublicAddress)).toEqual(isPublic);
  });
});
