import { generatePrivateKey } from "viem/accounts";
import { afterAll, assert, beforeEach, describe, expect, test } from "vitest";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { selling } from "@/e2e/fakes/merchant/facilitator";
import { BASE, BASE_SEPOLIA, type Entry, offer, SOLANA, v1Quote, v2Quote } from "@/e2e/fakes/merchant/quotes";
import { type Move, startMerchant } from "@/e2e/fakes/merchant/server";
import { connectMerchants, type MerchantAccess } from "@/lib/adapters/merchants/client";
import { firstBytes } from "@/lib/system/streams";
import { usd } from "@/lib/core/money/usd";
import type { Order } from "@/lib/payments/rail";
import { systemClock } from "@/lib/system/clock";
import { x402RailFrom, type X402Settings } from "./rail";

const chain = await startChain();
const merchant = await startMerchant();
const privateKey = generatePrivateKey();

beforeEach(() => chain.reset());
afterAll(() => Promise.all([chain, merchant].map((fake) => fake.close())));

const WITH_RPC = { rpcUrl: chain.url };
const ELSEWHERE = merchant.route({ status: 200 });
const CONTEXT = { firstSentAt: 0, evidence: {}, otherPayments: [] };

function railWith(options: Partial<X402Settings & MerchantAccess> = {}) {
  return x402RailFrom({
    privateKey,
    dataDir: "unused",
    networks: [BASE.network],
    merchants: connectMerchants({ ...merchant.access, ...options }),
    clock: systemClock,
    ...options,
  });
}

function orderFor(url: string): Order {
  const request = { url, method: "GET" as const, headers: {} };
  return { paymentId: "pi_1", idempotencyKey: "key", agentId: "agent", payee: "localhost", maxMicros: usd(1), request };
}

async function checked(url: string) {
  const order = orderFor(url);
  const quote = await railWith().quote!(order);
  assert(quote.state === "priced" || quote.state === "unreadable");
  return { order, quote };
}

async function signed(url: string) {
  const prepared = await railWith().prepare(await checked(url));
  assert(prepared.state === "ready");
  return prepared.sign();
}

const answering = (move: Move) => merchant.route(({ payment }) => (payment ? move : v2Quote([offer(0.01)])));

describe("choosing and signing", () => {
  const cent = offer(0.01);

  test.each([
    ["x402 v1", v1Quote([cent])],
    ["the cheapest it can pay", v2Quote([offer(0.5), offer(0.001, SOLANA), offer(0.001, BASE_SEPOLIA), cent])],
    ["a quote too large to echo", v2Quote([cent], { extensions: { signed: "x".repeat(18_000) } })],
  ])("pays %s", async (_name, quote) => {
    const prepared = await signed(merchant.route(selling(chain, cent, quote)));
    expect(await railWith().send(prepared, "first")).toMatchObject({ state: "paid" });
    expect(chain.transfers).toMatchObject([{ micros: usd(0.01) }]);
  });

  test.each<[string, Entry, RegExp]>([
    ["an unlisted network", BASE_SEPOLIA, /X402_NETWORKS does not list eip155:84532/],
    ["Solana", SOLANA, /does not list solana/],
    ["Permit2", { extra: { ...BASE.extra, assetTransferMethod: "permit2" } }, /assetTransferMethod/],
    ["an escrow", { extra: { ...BASE.extra, paymentFlow: "escrow" } }, /paymentFlow/],
    ["a timeout given as text", { maxTimeoutSeconds: "60" }, /maxTimeoutSeconds/],
    ["another signing domain", { extra: { name: "Other", version: "2" } }, /signing domain/],
    ["a recipient that is no address", { payTo: "shop.eth" }, /payTo/],
  ])("refuses %s", async (_name, changes, reason) => {
    expect(await railWith().quote!(orderFor(merchant.route(v2Quote([offer(0.01, changes)]))))).toEqual({
      state: "refused",
      finding: { code: "rail_not_configured", reason: expect.stringMatching(reason) },
    });
  });

  test("names the extensions that are too long to echo", async () => {
    const extensions = { signed: "x".repeat(18_000), "payment-identifier": { info: {} } };
    const { quote } = await checked(merchant.route(v2Quote([cent], { extensions })));
    expect(quote).toMatchObject({ summary: { extensionsLeftOut: "signed" } });
  });

  test("signs for an hour when asked for a year", async () => {
    const { validUntil } = await signed(merchant.route(v2Quote([offer(0.01, { maxTimeoutSeconds: 31_536_000 })])));
    expect(validUntil).toBeLessThanOrEqual(Date.now() + 3_600_000);
  });

  test("signs nothing that is unreadable, above the amount, no longer listed or beyond the balance", async () => {
    const refusal = async (url: string, options = {}) => railWith(options).prepare(await checked(url));
    expect(await refusal(merchant.route({ status: 402 }))).toMatchObject({ errorCode: "price_unreadable" });
    expect(await refusal(merchant.quoting(2))).toMatchObject({ errorCode: "price_above_amount" });
    expect(await refusal(merchant.quoting(1), { networks: [] })).toMatchObject({ errorCode: "offer_not_payable" });
    chain.settings.fundsMicros = usd(0.99);
    expect(await refusal(merchant.quoting(1), WITH_RPC)).toMatchObject({ errorCode: "insufficient_funds" });
    chain.settings.fault = "http_500";
    expect(await refusal(merchant.quoting(1), WITH_RPC)).toMatchObject({ state: "ready" });
  });
});

describe("once the signature has left", () => {
  test.each<[string, Move]>([
    ["a delivery with no receipt", { status: 200, body: "tides" }],
    ["a garbled receipt", { status: 200, headers: { "payment-response": "???" } }],
    ["a redirect", { status: 302, headers: { location: ELSEWHERE } }],
    ["429", { status: 429 }],
    ["500", { status: 500 }],
    ["a dropped connection", "reset"],
  ])("%s is unknown", async (_name, move) => {
    const outcome = await railWith(WITH_RPC).send(await signed(answering(move)), "first");
    expect([outcome.state, outcome.response?.status]).toEqual([
      "unknown",
      typeof move === "string" ? undefined : move.status,
    ]);
    expect(merchant.requestsTo(ELSEWHERE)).toEqual([]);
  });

  test("silence is unknown", async () => {
    const outcome = await railWith({ totalMs: 1000 }).send(await signed(answering("hang")), "first");
    expect(outcome).toMatchObject({ state: "unknown", errorCode: "no_answer" });
  });

  test("a body that breaks off is kept, with its receipt", async () => {
    const sell = selling(chain, offer(0.01));
    const url = merchant.route(async (request) => ({
      ...(await sell(request)),
      unfinished: request.payment ? "reset" : undefined,
    }));
    const { state, response } = await railWith().send(await signed(url), "first");
    const { bytes, isWhole } = await firstBytes(response!.body, 100);
    expect([state, bytes.length > 0, isWhole]).toEqual(["paid", true, false]);
  });

  test("a connection that never opened is unpaid, but only on the first attempt", async () => {
    const prepared = await signed(answering({ status: 200 }));
    const cutOff = railWith({ resolve: () => Promise.reject(new Error("no DNS")) });
    expect(await cutOff.send(prepared, "first")).toMatchObject({ state: "not_paid" });
    expect(await cutOff.send(prepared, "repeat")).toMatchObject({ state: "unknown" });
  });

  test.each([
    ["still valid", {}, "unknown"],
    ["expired in a block that is not final", { aheadSeconds: 3600, finalitySeconds: 7200 }, "unknown"],
    ["expired in a final block", { aheadSeconds: 3600 }, "not_paid"],
    ["expired on another chain", { aheadSeconds: 3600, chainId: 84532 }, "unknown"],
    ["behind a 500", { aheadSeconds: 3600, fault: "http_500" }, "unknown"],
    ["behind a 429", { aheadSeconds: 3600, fault: "http_429" }, "unknown"],
    ["behind garbage", { aheadSeconds: 3600, fault: "garbage" }, "unknown"],
  ])("an unused authorization %s", async (_name, settings, state) => {
    const prepared = await signed(merchant.quoting(0.01));
    Object.assign(chain.settings, settings);
    const outcome = await railWith({ rpcUrl: `${chain.url}/secret-key` }).lookup(prepared, CONTEXT);
    expect(outcome.state).toBe(state);
    expect(JSON.stringify(outcome)).not.toContain("secret-key");
  });

  test("each network is asked through its own endpoint, whatever the others do", async () => {
    const prepared = await signed(merchant.quoting(0.01));
    chain.settings.aheadSeconds = 3600;
    const broken = merchant.route(() => ({ status: 500 }));
    const lookup = (rpcUrls: Record<string, string>, rpcUrl?: string) =>
      railWith({ networks: [BASE.network, "eip155:137"], rpcUrls, rpcUrl }).lookup(prepared, CONTEXT);
    expect((await lookup({ [BASE.network]: chain.url, "eip155:137": broken }, broken)).state).toBe("not_paid");
    expect((await lookup({ "eip155:137": chain.url })).state).toBe("unknown");
  });
});
