import { afterAll, describe, expect, onTestFinished, test } from "vitest";
import { recordingNotifier } from "@/e2e/support/ports";
import { HOUR, SECOND } from "@/lib/core/time";
import { walletTransfers } from "@/lib/db/schema/wallet";
import { toUsd } from "@/lib/core/money/usd";
import { x402UptoPermit2ProxyABI as abi } from "@x402/evm";
import { decodeFunctionData, encodeFunctionData, type Hex, isAddress, toHex } from "viem";
import { startAnvil } from "./support/anvil";
import { fundedGateway, FUNDS } from "./support/buyer";
import { ALLOWED, startEngines } from "./support/engines";
import {
  claimSuccess,
  denyPayment,
  type Mishap,
  resend,
  settlingThen,
  startUnreliable,
  type Way,
} from "./support/mishaps";
import { type RpcConduct, startRpcFront } from "./support/rpc-front";

const { ways, chain: evm } = await startEngines();

/** Another chain, whose clock is a day ahead. */
const tomorrow = ["--timestamp", String(Math.floor(Date.now() / SECOND) + 86_400), "--chain-id", "999"];
const otherChain = await startAnvil(tomorrow);
afterAll(otherChain.close);

/** Makes one purchase that meets `mishap`. The chain is put back when the test ends. */
async function buy(way: Way, mishap: Mishap, conduct?: RpcConduct) {
  const { chain } = way;
  onTestFinished(await chain.checkpoint());
  const [merchant, endpoint] = [await startUnreliable(way, mishap), await startRpcFront(chain.url)];
  onTestFinished(merchant.close);
  endpoint.conduct = conduct ?? endpoint.honest;
  const { alerts, notifier } = recordingNotifier();
  const options = { access: merchant.access, rpcUrl: endpoint.url, rail: ALLOWED, ports: { notifier } };
  const gateway = await fundedGateway(chain, options);
  // The wallet is watched from before the purchase, as it is on a running server.
  await gateway.settle();
  const response = await gateway.call(merchant.url);
  await response.arrayBuffer();
  const first = await gateway.receiptFor(response);

  /** Lets Tripwire's own clock run on, and returns the receipt. */
  async function later() {
    await gateway.settle(HOUR);
    await gateway.settle(HOUR);
    return gateway.receipt(first.id);
  }

  const transfersByKind = async () =>
    (await gateway.runtime.db.read.select().from(walletTransfers)).map(({ kind }) => kind);

  async function expectBooksToEnd(status: "approved" | "blocked") {
    const receipt = await later();
    const transfers = await chain.transfersFrom(gateway.address);
    const paid = status === "approved" ? way.costMicros : 0;
    expect(receipt).toMatchObject({ status, payment: { amountUsd: paid ? toUsd(paid) : undefined } });
    expect(receipt.payment?.resolvedBy).toBeUndefined();
    expect(transfers).toEqual(paid ? [{ to: way.seller.payTo, micros: paid, txHash: receipt.payment?.txHash }] : []);
    expect(await chain.balanceOf(gateway.address)).toBe(FUNDS - paid);
    expect((await transfersByKind()).filter((kind) => kind !== "deposit")).toEqual(paid ? ["payment"] : []);
    expect(new Set(merchant.payments).size).toBe(1);
  }

  return { first, alerts, later, transfersByKind, expectBooksToEnd, endpoint, expire: () => chain.advance(2 * 3600) };
}

/** Another chain behind the right id, on which every contract answers zero. */
const lyingAs =
  (chainId: string): RpcConduct =>
  (call, pass) => {
    if (call.method === "eth_chainId") return chainId;
    const isContractCall = call.method === "eth_call" && Object.hasOwn(call.params![0] as object, "to");
    return isContractCall ? toHex(0, { size: 32 }) : pass(otherChain.url, call);
  };

const refuse: Mishap = (response) => void response.writeHead(500).end();

describe.each(ways)("$name", (way) => {
  test.each<[string, Mishap]>([
    ["a lost reply", settlingThen((response) => response.destroy())],
    ["a merchant that settles, and says that it did not", settlingThen(denyPayment)],
  ])("%s is booked from the chain", async (_name, mishap) => {
    const { expire, expectBooksToEnd } = await buy(way, mishap);
    await expire();
    await expectBooksToEnd("approved");
  });

  test("a merchant that refuses, and settles afterwards, is booked", async () => {
    let settleLate = () => Promise.resolve();
    const { first, expire, expectBooksToEnd } = await buy(way, (response) => {
      const { headers } = response.req;
      settleLate = () => resend(way, headers);
      response.writeHead(500).end();
    });
    expect(first.status).toBe("payment_unknown");
    await settleLate();
    await settleLate();
    await expire();
    await expectBooksToEnd("approved");
  });

  test("a signature that is never settled counts until it has expired on the chain", async () => {
    const { later, expire, expectBooksToEnd } = await buy(way, refuse);
    expect((await later()).status).toBe("payment_unknown");
    await expire();
    await expectBooksToEnd("blocked");
  });

  test("a false success is released once the signature has expired", async () => {
    const { first, expire, expectBooksToEnd } = await buy(way, (response) => claimSuccess(response).end("{}"));
    expect(first).toMatchObject({ status: "approved", payment: { vouchedBy: "merchant" } });
    await expire();
    await expectBooksToEnd("blocked");
  });

  test("an endpoint that is down, wrong or lying about its chain releases nothing", async () => {
    const { later, expire, expectBooksToEnd, endpoint } = await buy(way, refuse);
    await expire();
    const chainId = toHex(Number(way.chain.network.split(":")[1]));
    const conducts: [RpcConduct, RegExp][] = [
      [() => Promise.reject(new Error("down")), /no usable answer/],
      [(call, pass) => pass(otherChain.url, call), /serves another chain/],
      // All that it shows says "unused", and only the EVM's own chain id gives it away.
      [lyingAs(chainId), /serves another chain/],
    ];
    for (const [conduct, userMessage] of conducts) {
      endpoint.conduct = conduct;
      expect(await later()).toMatchObject({
        status: "payment_unknown",
        payment: { userMessage: expect.stringMatching(userMessage) },
      });
    }
    endpoint.conduct = endpoint.honest;
    await expectBooksToEnd("blocked");
  });
});

test("an expiry that is not yet in a final block releases nothing", async () => {
  const { later, expire, expectBooksToEnd, endpoint } = await buy(ways[0]!, refuse);
  const final = toHex(await evm.client.getBlockNumber());
  await expire();
  endpoint.conduct = (call, pass) =>
    pass(evm.url, call.params?.[0] === "finalized" ? { ...call, params: [final, false] } : call);
  expect((await later()).status).toBe("payment_unknown");
  endpoint.conduct = endpoint.honest;
  await expectBooksToEnd("blocked");
});

test("a chain whose newest block is always final releases too", async () => {
  const { expire, expectBooksToEnd, endpoint } = await buy(ways[0]!, refuse);
  await expire();
  endpoint.conduct = async (call, pass) => {
    if (call.params?.[0] !== "finalized") return pass(evm.url, call);
    await evm.mine();
    return pass(evm.url, { ...call, params: ["latest", false] });
  };
  await expectBooksToEnd("blocked");
});

test("on Tempo, an endpoint whose logs lag does not release a payment that was made", async () => {
  const way = ways[3]!;
  let lags = false;
  const lagging: RpcConduct = (call, pass) => (lags && call.method === "eth_getLogs" ? [] : pass(way.chain.url, call));
  const mishap = settlingThen((response) => ((lags = true), denyPayment(response)));
  const { later, expire, expectBooksToEnd, endpoint } = await buy(way, mishap, lagging);
  await expire();
  expect((await later()).status).toBe("payment_unknown");
  endpoint.conduct = endpoint.honest;
  await expectBooksToEnd("approved");
});

describe("upto, when the merchant", () => {
  const upto = ways[1]!;
  const sell: Mishap = (_response, honestly) => honestly();

  test("charges nothing, counts at its ceiling until the signature has expired, with no alert", async () => {
    const { first, alerts, expire, expectBooksToEnd } = await buy({ ...upto, path: "/upto?units=0" }, sell);
    expect(first).toMatchObject({
      status: "payment_unknown",
      payment: { errorCode: "nothing_charged" },
      response: { status: 200 },
    });
    await expire();
    await expectBooksToEnd("blocked");
    expect(alerts.map(({ kind }) => kind)).not.toContain("unconfirmed");
  });

  test("is ahead of the endpoint, is booked at its ceiling and then at what the chain shows", async () => {
    const noLogs: RpcConduct = (call, pass) => (call.method === "eth_getLogs" ? [] : pass(evm.url, call));
    const { first, endpoint, expectBooksToEnd } = await buy(upto, sell, noLogs);
    expect(first.payment).toMatchObject({ amountUsd: 0.05, vouchedBy: "merchant" });
    endpoint.conduct = endpoint.honest;
    await expectBooksToEnd("approved");
  });

  test("shows its nonce in a call for another owner, is not booked at that call's transfer", async () => {
    const forAnother: RpcConduct = async (call, pass) => {
      const result = await pass(evm.url, call);
      if (call.method !== "eth_getTransactionByHash") return result;
      const { functionName, args } = decodeFunctionData({ abi, data: (result as { input: Hex }).input });
      const swapped = args!.map((arg) => (isAddress(String(arg)) ? upto.seller.payTo : arg));
      return { ...(result as object), input: encodeFunctionData({ abi, functionName, args: swapped } as never) };
    };
    expect((await buy(upto, sell, forAnother)).first.payment).toMatchObject({ amountUsd: 0.05 });
  });

  test("settles through another contract, is booked at its transfer once no other can come", async () => {
    const relayed: RpcConduct = async (call, pass) => {
      const result = await pass(evm.url, call);
      return call.method === "eth_getTransactionByHash" ? { ...(result as object), to: evm.token } : result;
    };
    const { later, expire, expectBooksToEnd } = await buy(upto, sell, relayed);
    expect((await later()).payment).toMatchObject({ amountUsd: 0.05 });
    await expire();
    await expectBooksToEnd("approved");
  });
});

test("a fee that the wallet paid on Tempo is no unexplained transfer", async () => {
  const way = { ...ways[3]!, path: "/tempo-unsponsored" };
  const { later, expire, transfersByKind } = await buy(way, (_response, honestly) => honestly());
  await expire();
  expect((await later()).payment).toMatchObject({ amountUsd: 0.01, vouchedBy: "chain" });
  expect(await transfersByKind()).toEqual(expect.arrayContaining(["payment", "fee"]));
  expect(await transfersByKind()).not.toContain("unexplained");
});
