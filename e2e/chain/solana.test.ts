import { decodePaymentSignatureHeader, encodePaymentResponseHeader } from "@x402/core/http";
import { afterAll, beforeEach, describe, expect, onTestFinished, test } from "vitest";
import { BASE, offer as evmOffer, v2Quote, WALLET_B } from "@/e2e/fakes/merchant/quotes";
import { type Move, startMerchant } from "@/e2e/fakes/merchant/server";
import { anIntent } from "@/e2e/support/intents";
import { AGENT_KEY, OWNER_TOKEN } from "@/e2e/support/gateway";
import { runTripwire, startServer } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";
import { usd } from "@/lib/core/money/usd";
import { HOUR, spanOf } from "@/lib/core/time";
import { readWalletStatement } from "@/lib/reports/wallet";
import { FUNDS } from "./support/buyer";
import { BLOCKHASH_BLOCKS, FINALITY_BLOCKS, startSolanaChain } from "./support/solana-chain";
import { solanaGateway, startSolanaSeller } from "./support/solana-seller";

const chain = await startSolanaChain();
const [seller, merchant] = [await startSolanaSeller(chain), await startMerchant()];
beforeEach(chain.reset);
afterAll(() => Promise.all([seller, merchant, chain].map((server) => server.close())));

const { access } = seller;
const CENT = usd(0.01);
const PAST_EXPIRY = BLOCKHASH_BLOCKS + FINALITY_BLOCKS + 10;

const settle = (payment: string, offer: object = seller.offer) =>
  seller.facilitator.settle(decodePaymentSignatureHeader(payment), offer as never);
const delivered = (receipt: object): Move => ({
  status: 200,
  headers: { "payment-response": encodePaymentResponseHeader(receipt as never) },
  body: { tide: "low" },
});
const selling = (onPayment: (payment: string) => Move | Promise<Move>, offer: object = seller.offer) =>
  merchant.route(({ payment }) => (payment ? onPayment(payment) : v2Quote([offer])));
const paymentsTo = (url: string) => [...new Set(merchant.requestsTo(url).flatMap(({ payment }) => payment ?? []))];

test("buys from the official middleware, and the token's balances match the books", async () => {
  const { call, receiptFor, address } = await solanaGateway(chain, { access });
  const before = await chain.balanceOf(seller.payTo);

  // The two with one memo are signed under one blockhash.
  const paths = ["/exact", "/invoiced?copy=1", "/invoiced?copy=2"];
  const responses = await Promise.all(paths.map((path) => call(seller.origin + path)));

  expect(await Promise.all(responses.map((response) => response.json()))).toEqual(paths.map(() => ({ tide: "low" })));
  const receipts = await Promise.all(responses.map(receiptFor));
  expect(receipts).toMatchObject(paths.map(() => ({ status: "approved", payment: { amountUsd: 0.01 } })));
  expect(receipts.map(({ payment }) => payment?.txHash).sort()).toEqual(chain.sentBy(address).sort());
  expect(await chain.balanceOf(address)).toBe(FUNDS - 3 * CENT);
  expect(await chain.balanceOf(seller.payTo)).toBe(before + 3 * CENT);
});

test("pays an x402 v1 quote", async () => {
  const { call, address } = await solanaGateway(chain, { access });
  const offer = { ...seller.offer, network: "solana-devnet", amount: undefined, maxAmountRequired: "10000" };
  const url = merchant.route(async ({ payment }) =>
    payment ? delivered(await settle(payment, offer)) : { status: 402, body: { x402Version: 1, accepts: [offer] } },
  );
  expect((await call(url)).headers.get("tripwire-status")).toBe("approved");
  expect(await chain.balanceOf(address)).toBe(FUNDS - CENT);
});

test("a cheaper offer on Solana is passed over while its endpoint is down, and Base is paid instead", async () => {
  const offers = [evmOffer(0.02), seller.offer];
  const url = merchant.route(({ payment }) => (payment ? delivered({ success: true }) : v2Quote(offers)));
  const { call, receiptFor } = await solanaGateway(chain, { access, networks: [BASE.network, chain.network] });
  const buy = async (query: number) => receiptFor(await call(`${url}?${query}`, { headers: { "tripwire-wait": "0" } }));
  expect((await buy(1)).payment?.chain).toBe(chain.network);
  chain.settings.isDown = true;
  expect((await buy(2)).payment?.chain).toBe(BASE.network);

  // A wallet that is added later earns nothing by standing beside a known one.
  offers[0] = { ...evmOffer(0.02), payTo: WALLET_B };
  chain.reset();
  expect((await buy(3)).status).toBe("approved");
  chain.settings.isDown = true;
  expect((await buy(4)).status).toBe("pending_human");
});

test("a lost reply is booked from the chain", async () => {
  const { call, receiptFor, address } = await solanaGateway(chain, { access });
  const receipt = await receiptFor(await call(selling(async (payment) => (await settle(payment), "reset"))));
  expect(receipt).toMatchObject({ status: "approved", payment: { amountUsd: 0.01 } });
  expect(chain.sentBy(address)).toEqual([receipt.payment?.txHash]);
});

describe("a merchant that refuses, and keeps the transfer", () => {
  async function refused(offer?: object) {
    const gateway = await solanaGateway(chain, { access });
    const url = selling(() => ({ status: 500 }), offer);
    const { id } = await gateway.receiptFor(await gateway.call(url));
    const later = async () => (await gateway.settle(2 * HOUR), gateway.receipt(id));
    return { ...gateway, later, payment: paymentsTo(url)[0]! };
  }

  test("is released only once the blockhash has expired in a final block, and then cannot settle", async () => {
    const { later, payment, address } = await refused();
    chain.advance(BLOCKHASH_BLOCKS + 10);
    expect((await later()).status).toBe("payment_unknown");
    chain.advance(FINALITY_BLOCKS);
    expect(await later()).toMatchObject({ status: "blocked", payment: { errorCode: "expired_unused" } });
    expect((await settle(payment)).success).toBe(false);
    expect(await chain.balanceOf(address)).toBe(FUNDS);
  });

  test("is booked if it settles in the last block, however many pages of history came after", async () => {
    const { later, payment, address } = await refused();
    chain.advance(BLOCKHASH_BLOCKS);
    const { transaction } = await settle(payment);
    for (const micros of [1, 2, 3]) await chain.mint(address, micros);
    chain.advance(PAST_EXPIRY);
    chain.settings.pageSize = 2;
    expect(await later()).toMatchObject({ status: "approved", payment: { txHash: transaction } });
  });

  test("is not taken for paid because another payment bears its memo", async () => {
    const offer = { ...seller.offer, extra: { ...seller.offer.extra, memo: "order 7" } };
    const { later, call, address } = await refused(offer);
    await call(selling(async (payment) => delivered(await settle(payment, offer)), offer));
    chain.advance(PAST_EXPIRY);
    expect((await later()).status).toBe("blocked");
    expect(await chain.balanceOf(address)).toBe(FUNDS - CENT);
  });

  test.each([
    ["is down", { isDown: true }],
    ["serves another cluster", { genesis: "5eykt4UsFv8P8NJdTREpY1vzqKqZKvdpKuc147dw2N9d", firstSlot: 0 }],
    ["has dropped its history", { firstSlot: 10 ** 9 }],
    ["searches on a node that lags", { indexLag: 2 * PAST_EXPIRY }],
  ])("is never released by an endpoint that %s", async (_name, fault) => {
    const { later } = await refused();
    chain.advance(PAST_EXPIRY);
    Object.assign(chain.settings, fault);
    expect((await later()).status).toBe("payment_unknown");
    chain.reset();
    expect((await later()).status).toBe("blocked");
  });
});

test.each([
  ["no endpoint", () => ({}), { rpcUrls: {} }, /needs an endpoint/],
  ["no Solana account", () => ({}), { phrase: undefined }, /no Solana account/],
  ["too little USDC", () => ({ amount: String(FUNDS + 1) }), {}, /holds less than/],
  ["no fee payer", () => ({ extra: {} }), {}, /extra.feePayer/],
  ["the wallet as fee payer", (feePayer: string) => ({ extra: { feePayer } }), {}, /as its fee payer/],
  ["a recipient that is no key", () => ({ payTo: "z".repeat(44) }), {}, /no transfer can carry/],
])("nothing is signed with %s", async (_name, change, rail, reason) => {
  const policy = { tier1MinUsd: 20, tier2MinUsd: 20, perPaymentCapUsd: 20 };
  const { call, receiptFor, address } = await solanaGateway(chain, { access, rail, policy });
  const url = selling(() => ({ status: 200 }), { ...seller.offer, ...change(address) });
  const receipt = await receiptFor(await call(url));
  expect([receipt.status, paymentsTo(url)]).toEqual(["blocked", []]);
  expect(JSON.stringify(receipt)).toMatch(reason);
});

describe("the account's transfers", () => {
  async function watched() {
    const gateway = await solanaGateway(chain, { access });
    const [account] = await gateway.runtime.ports.rail!.accounts!();
    chain.advance(FINALITY_BLOCKS);
    return { ...gateway, read: (cursor?: string) => account!.read!(cursor, false) };
  }

  test("show a payment by its reference, a deposit and a withdrawal, until each is final", async () => {
    const { read, call, receiptFor, address, signer } = await watched();
    const { cursor, ...opening } = await read();
    expect(opening).toMatchObject({ transfers: [], balanceMicros: FUNDS });
    const { payment } = await receiptFor(await call(`${seller.origin}/exact`));
    await chain.mint(address, 7);
    chain.advance(FINALITY_BLOCKS);
    await chain.transfer(signer, chain.treasury, 5);

    const reading = await read(cursor);
    expect(reading).toMatchObject({
      balanceMicros: FUNDS - CENT + 2,
      transfers: [
        { micros: -CENT, counterparty: seller.payTo, ref: payment?.ref, txHash: payment?.txHash, isFinal: true },
        { micros: 7, counterparty: chain.treasury, isFinal: true },
        { micros: -5, counterparty: chain.treasury, isFinal: false },
      ],
    });
    expect((await read(reading.cursor)).transfers).toEqual(reading.transfers.slice(2));
  });

  test("confirm a payment, release a false success and find a theft", async () => {
    const { call, receiptFor, receipt, signer, runtime, settle: poll } = await watched();
    await poll();
    const paid = await receiptFor(await call(`${seller.origin}/exact`));
    const claimed = await receiptFor(await call(selling(() => delivered({ success: true }))));
    await chain.transfer(signer, chain.treasury, 5);
    chain.advance(PAST_EXPIRY);
    await poll(HOUR);

    expect((await receipt(paid.id)).payment?.vouchedBy).toBe("chain");
    expect((await receipt(claimed.id)).payment?.errorCode).toBe("false_success");
    expect(await readWalletStatement(runtime.db.read, spanOf("ever", 0))).toMatchObject({
      moved: { payment: { micros: -CENT }, unexplained: { micros: -5 } },
      closingMicros: FUNDS - CENT - 5,
      ties: true,
    });
  });

  test("are read past any fixed batch, and once each while they are not final", async () => {
    const { read, address } = await watched();
    const { cursor } = await read();
    for (let micros = 1; micros <= 30; micros++) await chain.mint(address, micros);
    const first = await read(cursor);
    expect([first.transfers.length, first.balanceMicros]).toEqual([30, await chain.balanceOf(address)]);
    chain.settings.transactionsLeft = 0;
    expect((await read(first.cursor)).transfers).toEqual(first.transfers);
  });

  test("come in batches that miss none under a rate limit, and never from an endpoint that cannot give them all", async () => {
    const { read, address } = await watched();
    const { cursor } = await read();
    const deposits = Array.from({ length: 30 }, (_, index) => index + 1);
    for (const micros of deposits) await chain.mint(address, micros);
    chain.advance(FINALITY_BLOCKS);
    chain.settings.transactionsLeft = 17;
    const first = await read(cursor);
    chain.settings.transactionsLeft = 17;
    const second = await read(first.cursor);
    expect([...first.transfers, ...second.transfers].map(({ micros }) => micros)).toEqual(deposits);
    expect([first.balanceMicros, second.balanceMicros]).toEqual([undefined, await chain.balanceOf(address)]);

    for (const fault of [{ genesis: "1".repeat(44) }, { firstSlot: 10 ** 9 }, { indexLag: 1 }]) {
      Object.assign(chain.settings, fault);
      await expect(read(cursor)).rejects.toThrow();
      chain.reset();
    }
  });
});

test("kill -9 before and after settlement leaves one transfer each, from a wallet that the command made", async () => {
  const options = {
    folder: scratchFolder(),
    policy: { allowanceUsd: 10, perPaymentCapUsd: 1, knownPayees: ["localhost"] },
    env: {
      ...merchant.env,
      TRIPWIRE_RAIL: "x402",
      X402_NETWORKS: chain.network,
      X402_RPC_URLS: `${chain.network}=${chain.url}`,
      TRIPWIRE_OWNER_TOKEN: OWNER_TOKEN,
      TRIPWIRE_AGENT_KEYS: `research-agent:${AGENT_KEY}`,
    },
  };
  const { solanaAddress } = JSON.parse((await runTripwire(["wallet", "create", "--json"], options)).stdout);
  await chain.mint(solanaAddress, FUNDS);
  const first = await startServer(options);
  onTestFinished(first.stop);

  const stalled = new Set<string>();
  const urls = ["before", "after"].map((moment) =>
    selling(async (payment) => {
      if (stalled.has(moment)) return delivered(await settle(payment));
      if (moment === "after") await settle(payment);
      stalled.add(moment);
      return "hang";
    }),
  );
  const submit = (url: string) =>
    first.call("POST", "/api/intents", anIntent({ payee: "localhost", url, amountUsd: 0.01 }), { token: AGENT_KEY });
  const submitted = await Promise.all(urls.map(submit));
  await expect.poll(() => stalled.size, { timeout: 30_000 }).toBe(2);
  await first.kill();

  const second = await startServer(options);
  onTestFinished(second.stop);
  const receipts = await Promise.all(
    submitted.map(({ body }) => second.call("GET", `/api/receipts/${body.id}?wait=60`)),
  );
  expect(receipts.map(({ body }) => body.status)).toEqual(["approved", "approved"]);
  expect(receipts.map(({ body }) => body.payment.txHash).sort()).toEqual(chain.sentBy(solanaAddress).sort());
  expect(urls.map((url) => paymentsTo(url).length)).toEqual([1, 1]);
  expect(await chain.balanceOf(solanaAddress)).toBe(FUNDS - 2 * CENT);
}, 120_000);
