import { connectMerchants, type MerchantAccess } from "@/lib/adapters/merchants/client";
import { generatePrivateKey } from "viem/accounts";
import { afterAll, beforeEach, describe, expect, test } from "vitest";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { selling, settle } from "@/e2e/fakes/merchant/facilitator";
import {
  BASE,
  base64Json,
  mppChallenge,
  offer,
  SOLANA,
  v2Quote,
  WALLET_A,
  WALLET_B,
} from "@/e2e/fakes/merchant/quotes";
import { type Move, type SeenRequest, startMerchant } from "@/e2e/fakes/merchant/server";
import { manualClock } from "@/e2e/support/clock";
import { testRuntime } from "@/e2e/support/runtime";
import { HOUR, MINUTE } from "@/lib/core/time";
import { usd } from "@/lib/core/money/usd";
import { recheckPayment, resolvePayment } from "@/lib/payments/actions";
import { requirePayment } from "@/lib/payments/state/rows";
import { x402RailFrom, type X402Settings } from "./rail";

const chain = await startChain();
const merchant = await startMerchant();
const privateKey = generatePrivateKey();
const WALLET_C = `0x${"3".repeat(40)}`;
const cent = offer(0.01);

beforeEach(() => chain.reset());
afterAll(() => Promise.all([chain.close(), merchant.close()]));

interface Setup {
  policy?: object;
  rail?: Partial<X402Settings & MerchantAccess>;
  folder?: string;
}

/** The real state machine on the x402 rail, with `shop.example` resolved to the fake merchant. */
async function engine({ policy, rail, folder }: Setup = {}) {
  // Signatures carry the real time.
  const clock = manualClock(Date.now());
  const access = {
    ...merchant.access,
    privateHosts: ["shop.example"],
    resolve: async () => [{ address: "127.0.0.1", family: 4 }],
  };
  const settings = {
    merchants: connectMerchants({ ...access, ...rail }),
    privateKey,
    dataDir: "unused",
    networks: [BASE.network],
    rpcUrl: chain.url,
    clock,
    ...rail,
  };
  const world = await testRuntime({
    policy: { knownPayees: ["shop.example"], tier1MinUsd: 10, ...policy },
    ports: { rail: x402RailFrom(settings), directory: undefined },
    clock,
    folder,
  });
  return {
    ...world,
    buy: (url: string, fields: object = {}) =>
      world.pay({ payee: "shop.example", url: url.replace("localhost", "shop.example"), amountUsd: 0.01, ...fields }),
    counted: async (id: string) => (await requirePayment(world.runtime.db.read, id)).countedMicros,
    async after(ms: number, id: string) {
      chain.settings.aheadSeconds += ms / 1000;
      await world.settle(ms);
      return world.receipt(id);
    },
  };
}

const signaturesSentTo = (url: string) => [
  ...new Set(merchant.requestsTo(url).flatMap(({ payment }) => payment ?? [])),
];

/** Quotes a cent, and answers the paid request with `move` without settling. */
const refusing = (move: Move) => merchant.route(({ payment }) => (payment ? move : v2Quote([cent])));

/** Quotes a cent, settles, and answers with `move` in place of a receipt. */
const settlingThen = (move: Move) =>
  merchant.route(async ({ payment }: SeenRequest) =>
    payment && (await settle(chain, payment, cent)).success ? move : v2Quote([cent]),
  );

describe("an answer that proves nothing", () => {
  test("a refusal whose transfer confirms later becomes paid and not delivered", async () => {
    const { buy, counted, after } = await engine();
    const url = refusing({ status: 402, body: { error: "Settlement failed" } });
    const { id, ...receipt } = await buy(url);
    expect(receipt).toMatchObject({ status: "payment_unknown", payment: { error: "Settlement failed" } });
    expect(await counted(id)).toBe(usd(0.01));

    await settle(chain, signaturesSentTo(url)[0]!, cent);
    expect(await after(20_000, id)).toMatchObject({
      status: "approved",
      payment: { executed: true, txHash: chain.transfers[0]?.txHash, merchantStatus: 402 },
      response: { status: 402 },
    });
    expect(signaturesSentTo(url)).toHaveLength(1);
  });

  test("a reply lost after settlement leaves one transfer, through a repeat, a restart and a recheck", async () => {
    const withoutRpc = { rpcUrl: undefined };
    const first = await engine({ rail: withoutRpc });
    const url = settlingThen("reset");
    const { id, status } = await first.buy(url, { requestKey: "order-7" });
    expect(status).toBe("payment_unknown");
    await first.runtime.close();

    const second = await engine({ rail: withoutRpc, folder: first.folder });
    expect(await second.buy(url, { requestKey: "order-7" })).toMatchObject({ id, status });
    await recheckPayment(second.runtime, id, "owner");
    expect(await second.after(0, id)).toMatchObject({ status });
    expect(merchant.requestsTo(url).filter(({ payment }) => payment)).toHaveLength(2);
    await second.runtime.close();

    expect(await (await engine({ folder: first.folder })).after(HOUR, id)).toMatchObject({ status: "approved" });
    expect([signaturesSentTo(url).length, chain.transfers.length]).toEqual([1, 1]);
  });

  test("a new quote after paying is not paid, and the first is released only once it has expired unused", async () => {
    const { runtime, buy, counted, after } = await engine();
    const url = refusing(v2Quote([cent], { error: "facilitator_unavailable" }));
    const { id } = await buy(url);
    await expect(resolvePayment(runtime, id, "not_paid", "owner")).rejects.toThrow(/could still be paid/);
    expect(await after(5000, id)).toMatchObject({ status: "payment_unknown" });
    expect(await counted(id)).toBe(usd(0.01));

    expect(await after(10 * MINUTE, id)).toMatchObject({
      status: "blocked",
      payment: { state: "not_paid", errorCode: "expired_unused" },
    });
    expect([await counted(id), signaturesSentTo(url).length, chain.transfers.length]).toEqual([0, 1, 0]);
  });

  const tooLong = { status: 400, body: { error: "message_too_long" } };
  const receipt = { "payment-response": base64Json({ success: true }) };
  const delivery = { status: 200, body: { tide: "low" } };

  test.each([
    ["a 400, with the chain to ask", tooLong, chain.url, "approved"],
    ["a 400 with a receipt", { ...tooLong, headers: receipt }, undefined, "approved"],
    ["a 400 and no more", tooLong, undefined, "payment_unknown"],
    ["a delivery with no receipt, with the chain to ask", delivery, chain.url, "approved"],
    ["a delivery with no receipt and no more", delivery, undefined, "payment_unknown"],
  ])("%s reaches the agent and stays counted", async (_name, reply, rpcUrl, status) => {
    const { buy, counted } = await engine({ rail: { rpcUrl } });
    const url = settlingThen(reply);
    const bought = await buy(url, { method: "POST", body: { note: "x".repeat(299) } });
    expect(bought).toMatchObject({ status, response: { status: reply.status, body: JSON.stringify(reply.body) } });
    expect(await counted(bought.id)).toBe(usd(0.01));
    expect(new Set(merchant.requestsTo(url).map(({ method, body }) => method + body)).size).toBe(1);
    expect(JSON.stringify(bought)).not.toContain(signaturesSentTo(url)[0]);
  });
});

describe("the price and the wallet", () => {
  test("terms swapped after the check get no signature", async () => {
    const swapped = selling(chain, offer(0.9, { payTo: WALLET_B }));
    let asked = 0;
    const url = merchant.route((request) => (asked++ === 0 ? v2Quote([cent]) : swapped(request)));
    expect(await (await engine()).buy(url, { amountUsd: 1 })).toMatchObject({ status: "payment_unknown" });
    expect(signaturesSentTo(url).map((header) => JSON.parse(atob(header)).payload.authorization)).toMatchObject([
      { to: WALLET_A, value: "10000" },
    ]);
    expect(chain.transfers).toEqual([]);
  });

  test("a lower price is what is paid and booked, beside the agent's figure", async () => {
    const { buy, counted } = await engine();
    const receipt = await buy(merchant.route(selling(chain, offer(0.02))), { amountUsd: 1 });
    expect(receipt).toMatchObject({ status: "approved", intent: { amountUsd: 1 }, payment: { amountUsd: 0.02 } });
    expect([await counted(receipt.id), chain.transfers[0]?.micros]).toEqual([usd(0.02), usd(0.02)]);
  });

  test("five purchases at once stay within the dollar that is left", async () => {
    const { buy, receipt } = await engine({ policy: { allowanceUsd: 1, perPaymentCapUsd: 1, flagFloorUsd: 1 } });
    const urls = Array.from({ length: 5 }, () => merchant.route(selling(chain, offer(0.4))));
    const submitted = await Promise.all(urls.map((url) => buy(url, { amountUsd: 0.4 })));
    const codes = await Promise.all(submitted.map(async ({ id }) => (await receipt(id)).code));
    expect(codes.filter((code) => code === "over_allowance")).toHaveLength(3);
    expect(chain.transfers).toHaveLength(2);
  });

  test("a changed wallet goes to the owner once, who marks the payee as rotating", async () => {
    const { buy, answer } = await engine();
    const buyFrom = (payTo: string) => buy(merchant.route(selling(chain, offer(0.01, { payTo }))));
    expect(await buyFrom(WALLET_A)).toMatchObject({ status: "approved" });
    const changed = await buyFrom(WALLET_B);
    expect([changed.status, changed.steps[0]?.codes]).toEqual(["pending_human", ["pay_to_changed"]]);
    expect(await answer(changed.id, "approved", true)).toMatchObject({ status: "approved" });
    expect((await buyFrom(WALLET_C)).steps).toMatchObject([{ detail: { priceQuote: { payTo: [WALLET_C] } } }]);
    expect(chain.transfers.map(({ to }) => to)).toEqual([WALLET_A, WALLET_B, WALLET_C]);
  });

  const mixed = v2Quote([offer(0.01, SOLANA), cent]);

  test.each([
    ["in the header, over an empty body", v2Quote([cent])],
    [
      "among MPP and Solana offers",
      { ...mixed, headers: { ...mixed.headers, "www-authenticate": mppChallenge(0.01) } },
    ],
  ])("a price %s is paid once, without the owner", async (_name, quote) => {
    const receipt = await (await engine()).buy(merchant.route(selling(chain, cent, quote)));
    expect(receipt).toMatchObject({
      status: "approved",
      decidedTier: 0,
      payment: { chain: BASE.network },
      response: { body: '{"tide":"low"}' },
    });
    expect(chain.transfers).toMatchObject([{ micros: usd(0.01) }]);
  });

  test.each<[string, Move]>([
    ["an unlisted token named USD Coin", v2Quote([offer(0.01, { asset: WALLET_B })])],
    ["USDC on BNB Chain", v2Quote([offer(0.01, { network: "eip155:56", amount: "10000000000000000" })])],
    ["no terms at all", { status: 402, body: "Payment required" }],
  ])("%s is unreadable, and ends at once with its request key free", async (_name, quote) => {
    const { buy } = await engine();
    const url = merchant.route(quote);
    expect(await buy(url, { requestKey: "k" })).toMatchObject({ status: "blocked", code: "price_unreadable" });
    expect(await buy(merchant.route(selling(chain, cent)), { requestKey: "k" })).toMatchObject({ status: "approved" });
    expect(merchant.requestsTo(url)).toMatchObject([{ payment: undefined }]);
  });

  const upto = v2Quote([offer(5, { scheme: "upto", description: "Usually a few cents" })]);

  test.each<[string, Move, number, string]>([
    ["$5 against a claim of $0.10", v2Quote([offer(5)]), 0.1, "price_above_amount"],
    ["up to $5 against a claim of $0.05", upto, 0.05, "price_above_amount"],
    ["up to $5 against a claim of $5", upto, 5, "rail_not_configured"],
    ["nothing", { status: 200, body: "free" }, 0.01, "nothing_to_pay"],
  ])("a merchant that asks %s is sent one unpaid request", async (_name, quote, amountUsd, code) => {
    const url = merchant.route(quote);
    expect(await (await engine()).buy(url, { amountUsd })).toMatchObject({ status: "blocked", code });
    expect(merchant.requestsTo(url)).toMatchObject([{ payment: undefined }]);
  });

  test.each<[string, Setup, string]>([
    ["a denied payee", { policy: { knownPayees: [], denyList: ["shop.example"] } }, "payee_denied"],
    ["a private address", { rail: { privateHosts: [] } }, "url_not_public"],
    ["no wallet", { rail: { privateKey: undefined } }, "rail_not_configured"],
  ])("with %s the merchant hears nothing", async (_name, setup, code) => {
    const url = merchant.quoting(0.01);
    expect(await (await engine(setup)).buy(url)).toMatchObject({ status: "blocked", code });
    expect(merchant.requestsTo(url)).toEqual([]);
  });
});
