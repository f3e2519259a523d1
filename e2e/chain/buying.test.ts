import { PERMIT2_ADDRESS } from "@x402/evm";
import { erc20Abi, type Hex } from "viem";
import { describe, expect, onTestFinished, test } from "vitest";
import { BASE_SEPOLIA, offer, v2Quote, WALLET_B } from "@/e2e/fakes/merchant/quotes";
import { serveHttps, startMerchant } from "@/e2e/fakes/merchant/server";
import { testGateway, type TestGatewayOptions } from "@/e2e/support/gateway";
import { runTripwire } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";
import { toUsd, usd } from "@/lib/core/money/usd";
import { fundedGateway, FUNDS } from "./support/buyer";
import { ALLOWED, startEngines } from "./support/engines";
import { claimSuccess, settlingThen, startUnreliable } from "./support/mishaps";
import { startSolanaChain } from "./support/solana-chain";
import { solanaGateway, startSolanaSeller } from "./support/solana-seller";

const { chain, tempo, x402, mpp, ways } = await startEngines();
const { access } = x402;

const buyer = (on: Parameters<typeof fundedGateway>[0] = chain, options: Partial<TestGatewayOptions> = {}) =>
  fundedGateway(on, { access, rail: ALLOWED, ...options });

const closing = <Server extends { close(): Promise<void> }>(server: Server) => (onTestFinished(server.close), server);

const approvalOf = async (owner: Hex) =>
  Number(
    await chain.client.readContract({
      address: chain.token,
      abi: erc20Abi,
      functionName: "allowance",
      args: [owner, PERMIT2_ADDRESS],
    }),
  );

test.each(ways)("$name buys through the gateway, and the token's balances match the books", async (way) => {
  const { call, receiptFor, address } = await buyer(way.chain);
  const sellerHad = await way.chain.balanceOf(way.seller.payTo);

  const receipts = [];
  while (receipts.length < 2) {
    const response = await call(way.seller.origin + way.path);
    expect(await response.json()).toEqual({ tide: "low" });
    expect(Number(response.headers.get("tripwire-paid-usd"))).toBe(toUsd(way.costMicros));
    receipts.push(await receiptFor(response));
  }

  expect(await way.chain.transfersFrom(address)).toEqual(
    receipts.map(({ payment }) => ({
      to: way.seller.payTo,
      micros: usd(payment!.amountUsd!),
      txHash: payment!.txHash,
    })),
  );
  expect(await way.chain.balanceOf(address)).toBe(FUNDS - 2 * way.costMicros);
  expect(await way.chain.balanceOf(way.seller.payTo)).toBe(sellerHad + 2 * way.costMicros);
});

describe("exact", () => {
  test.each([{ price: "$0.90" }, { payTo: WALLET_B }])(
    "pays nothing on terms changed to %o after the check",
    async (change) => {
      const usual = { ...x402.changing };
      onTestFinished(() => void Object.assign(x402.changing, usual));
      const way = { ...ways[0]!, path: "/changing" };
      const merchant = closing(
        await startUnreliable(way, (_response, sell) => (Object.assign(x402.changing, change), sell())),
      );
      const { call, receiptFor, address } = await buyer();

      expect((await receiptFor(await call(merchant.url))).payment).toMatchObject({
        state: "unknown",
        merchantStatus: 402,
      });
      const signed = merchant.payments.map((header) => JSON.parse(atob(header)).payload.authorization);
      expect(signed).toMatchObject([{ to: usual.payTo, value: "10000" }]);
      expect(await chain.transfersFrom(address)).toEqual([]);
    },
  );

  test("books a payment that was settled up front and not delivered", async () => {
    const { call, receiptFor, address } = await buyer();
    const { payment } = await receiptFor(await call(`${x402.origin}/upfront`));
    expect(payment).toMatchObject({ state: "paid", merchantStatus: 500 });
    expect(await chain.transfersFrom(address)).toMatchObject([{ txHash: payment?.txHash }]);
  });
});

describe("upto", () => {
  test("approves Permit2 for one ceiling at a time", async () => {
    const { call, address } = await buyer();
    await call(`${x402.origin}/upto?units=20000`);
    expect(await approvalOf(address)).toBe(usd(0.05 - 0.02));
  });

  test("`tripwire wallet approve` lets purchases run side by side, within the owner's bound, until it is revoked", async () => {
    const { call, address, privateKey } = await buyer();
    const env = { X402_PRIVATE_KEY: privateKey, X402_RPC_URL: chain.url, X402_PERMIT2_USD: "0.50" };
    const approve = (...flags: string[]) =>
      runTripwire(["wallet", "approve", ...flags], { folder: scratchFolder(), env });
    expect(await approve()).toMatchObject({ code: 1, stderr: expect.stringContaining(`Send a little to ${address}`) });

    await chain.client.setBalance({ address, value: 10n ** 18n });
    expect((await approve()).stdout).toContain("$0.50");
    const answers = await Promise.all([1, 2, 3].map((units) => call(`${x402.origin}/upto-approved?units=${units}`)));
    expect(answers.map(({ headers }) => usd(headers.get("tripwire-paid-usd")!))).toEqual([1, 2, 3]);
    expect(await approvalOf(address)).toBe(usd(0.5) - 6);

    await approve("--revoke");
    expect(await approvalOf(address)).toBe(0);
  });

  test("books the chain's figure when the merchant names a lower one, and a cheaper purchase's transaction", async () => {
    const { call, receiptFor, address } = await buyer();
    const cheap = await receiptFor(await call(`${x402.origin}/upto?units=1`));
    const receipt = btoa(JSON.stringify({ success: true, transaction: cheap.payment?.txHash, amount: "1" }));
    const understate = settlingThen((response) => response.setHeader("payment-response", receipt).end("{}"));
    const liar = closing(await startUnreliable(ways[1]!, understate));

    const { payment } = await receiptFor(await call(liar.url));

    const [, transfer] = await chain.transfersFrom(address);
    expect(payment).toMatchObject({ amountUsd: 0.012345, txHash: transfer?.txHash, vouchedBy: "chain" });
  });

  test("books the ceiling while the chain shows nothing", async () => {
    const { call, receiptFor } = await buyer();
    const liar = closing(await startUnreliable(ways[1]!, (response) => claimSuccess(response, "1").end("{}")));
    expect((await receiptFor(await call(liar.url))).payment).toMatchObject({ amountUsd: 0.05, vouchedBy: "merchant" });
  });

  test.each([
    ["the owner has not allowed Permit2", {}, "/upto", /X402_PERMIT2_USD/],
    ["its ceiling is above what the owner allowed", { permit2Micros: usd(0.04) }, "/upto", /above X402_PERMIT2_USD/],
    ["the network has no endpoint", { ...ALLOWED, rpcUrl: undefined }, "/upto", /X402_RPC_URLS/],
    ["the merchant takes no gasless approval", ALLOWED, "/upto-approved", /tripwire wallet approve/],
  ])("is refused by name when %s", async (_when, rail, path, reason) => {
    const { call, receiptFor, address } = await buyer(chain, { rail });
    const receipt = await receiptFor(await call(x402.origin + path));
    expect(receipt.status).toBe("blocked");
    expect(JSON.stringify(receipt)).toMatch(reason);
    expect([await chain.transfersFrom(address), await approvalOf(address)]).toEqual([[], 0]);
  });
});

describe("MPP", () => {
  test("Tempo's fee is paid only within what the owner allows", async () => {
    const url = `${mpp.origin}/tempo-unsponsored`;
    for (const rail of [{}, { maxFeeMicros: 1 }]) {
      const { call, receiptFor } = await buyer(tempo, { rail });
      expect(JSON.stringify(await receiptFor(await call(url)))).toMatch(/"blocked".*X402_MAX_FEE_USD/);
    }

    const { call, address } = await buyer(tempo);
    expect((await call(url)).status).toBe(200);
    const fee = FUNDS - usd(0.01) - (await tempo.balanceOf(address));
    expect(fee).toBeGreaterThan(0);
    expect(fee).toBeLessThanOrEqual(ALLOWED.maxFeeMicros);
  });

  test.each([
    ["is paid under a new one", "0.01", "approved", 1],
    ["is not paid at a new price", "0.02", "blocked", 0],
  ])("a challenge that lapsed while the owner was asked %s", async (_name, amount, status, transfers) => {
    const usual = { ...mpp.terms };
    onTestFinished(() => void Object.assign(mpp.terms, usual));
    const { pay, answer, address } = await buyer(chain, {
      policy: { tier1MinUsd: 0.001 },
      ports: { checker: undefined, panel: undefined },
    });
    mpp.terms.lifeSeconds = 1;
    const asked = await pay({ payee: "localhost", url: `${mpp.origin}/evm`, amountUsd: 0.05 });
    expect(asked.status).toBe("pending_human");
    expect(JSON.stringify(asked.steps)).toContain("Today’s tides");

    Object.assign(mpp.terms, usual, { amount });

    expect((await answer(asked.id, "approved")).status).toBe(status);
    expect(await chain.transfersFrom(address)).toHaveLength(transfers);
  });

  test.each([
    ["it was settled", true],
    ["it was signed by another instance, and is still open", false],
  ])("a challenge that is given twice is not signed again when %s", async (_when, settles) => {
    let challenge: string | undefined;
    let signatures = 0;
    const repeater = closing(
      await serveHttps((request, response) => {
        if (request.headers.authorization) {
          signatures++;
          if (!settles) return void response.writeHead(500).end();
        } else if (challenge) return void response.writeHead(402, { "www-authenticate": challenge }).end();
        response.on("finish", () => (challenge ??= String(response.getHeader("www-authenticate"))));
        mpp.app(request, response);
      }),
    );
    const first = await buyer();
    await first.receiptFor(await first.call(`${repeater.origin}/evm`));
    const second = await buyer(chain, { folder: settles ? undefined : first.folder, privateKey: first.privateKey });

    const { payment } = await second.receiptFor(await second.call(`${repeater.origin}/evm?again`));

    expect(payment).toMatchObject({ state: "not_paid", errorCode: "challenge_spent" });
    expect(signatures).toBe(1);
  });

  test("a request that has an Authorization header of its own is refused", async () => {
    const { call, receiptFor } = await buyer();
    const receipt = await receiptFor(await call(`${mpp.origin}/evm`, { headers: { authorization: "Bearer theirs" } }));
    expect(JSON.stringify(receipt)).toMatch(/"blocked".*own Authorization header/);
  });
});

describe("among several offers", () => {
  const onTempo = (request: object, intent = "charge") => {
    const terms = {
      amount: "5000",
      currency: tempo.token,
      recipient: mpp.payTo,
      methodDetails: { chainId: 42431, feePayer: true },
      ...request,
    };
    return `Payment id="1", realm="localhost", method="tempo", intent="${intent}", request="${Buffer.from(JSON.stringify(terms)).toString("base64url")}"`;
  };
  const networks = [chain.network, tempo.network];
  const rpcUrls = { [chain.network]: chain.url, [tempo.network]: tempo.url };

  /** Half a cent on Tempo, or one cent on Base Sepolia. */
  async function chosenBy({ call, receiptFor }: Awaited<ReturnType<typeof testGateway>>) {
    const merchant = closing(await startMerchant());
    const quote = v2Quote([offer(0.01, BASE_SEPOLIA)]);
    const url = merchant.route({ ...quote, headers: { ...quote.headers, "www-authenticate": onTempo({}) } });
    return (await receiptFor(await call(url))).payment?.chain;
  }

  test("takes the cheapest that a funded account can pay", async () => {
    const gateway = await buyer(chain, { networks, rail: { rpcUrls } });
    expect(await chosenBy(gateway)).toBe(chain.network);
    await tempo.mint(gateway.address, FUNDS);
    expect(await chosenBy(gateway)).toBe(tempo.network);
  });

  test("chooses between Solana and an EVM chain in the same way", async () => {
    const solana = closing(await startSolanaChain());
    const [seller, merchant] = [closing(await startSolanaSeller(solana)), closing(await startMerchant())];
    const rail = { rpcUrls: { ...rpcUrls, [solana.network]: solana.url } };
    const { call, receiptFor } = await solanaGateway(solana, {
      access,
      networks: [chain.network, solana.network],
      rail,
    });
    const url = merchant.route(v2Quote([offer(0.001, BASE_SEPOLIA), seller.offer]));
    expect((await receiptFor(await call(url))).payment?.chain).toBe(solana.network);
  });

  test("an endpoint that serves the wrong chain does not stop another network", async () => {
    const gateway = await buyer(chain, { networks, rail: { rpcUrls: { ...rpcUrls, [tempo.network]: chain.url } } });
    await tempo.mint(gateway.address, FUNDS);
    expect(await chosenBy(gateway)).toBe(chain.network);
  });

  test("MPP's sessions, subscriptions, splits and push mode are refused by name", async () => {
    const { call, receiptFor } = await testGateway({ access, networks, rail: { rpcUrls } });
    const merchant = closing(await startMerchant());
    const details = (more: object) => onTempo({ methodDetails: { chainId: 42431, feePayer: true, ...more } });
    for (const [challenge, name] of [
      [onTempo({}, "session"), "MPP session"],
      [onTempo({}, "subscription"), "MPP subscription"],
      [details({ splits: [{ amount: "1", recipient: chain.token }] }), "methodDetails.splits"],
      [details({ supportedModes: ["push"] }), "methodDetails.supportedModes"],
      [`${onTempo({})}, header="Cookie"`, "value for header"],
    ]) {
      const receipt = await receiptFor(
        await call(merchant.route({ status: 402, headers: { "www-authenticate": challenge } })),
      );
      expect([receipt.status, receipt.steps[0]?.reasons.join()]).toEqual(["blocked", expect.stringContaining(name!)]);
    }
  });
});
