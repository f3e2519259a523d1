import { readFileSync } from "node:fs";
import { eq, sql } from "drizzle-orm";
import { erc20Abi } from "viem";
import { privateKeyToAccount } from "viem/accounts";
import { beforeEach, expect, test } from "vitest";
import { BASE_SEPOLIA, base64Json, offer, v2Quote, WALLET_B } from "@/e2e/fakes/merchant/quotes";
import { usd } from "@/lib/core/money/usd";
import { HOUR, SECOND, spanOf } from "@/lib/core/time";
import { tallies } from "@/lib/db/schema/payments";
import { authorizations } from "@/lib/db/schema/wallet";
import { readAllowance } from "@/lib/reports/allowance";
import { readStatement } from "@/lib/reports/statement";
import { listTransfers, readWallet, readWalletStatement } from "@/lib/reports/wallet";
import { readHalt } from "@/lib/safety/halt";
import { fundedGateway, FUNDS } from "./support/buyer";
import { ALLOWED, startEngines } from "./support/engines";
import { startEvmChain } from "./support/evm-chain";
import { publicEndpoint } from "./support/public-endpoint";

const PAYMENTS = Number(process.env.BOOKS_PAYMENTS ?? 30);
const POLL_MS = 15 * SECOND;
const FEE_MANAGER = "0xfeec000000000000000000000000000000000000";

const { chain, tempo, x402: seller, mpp } = await startEngines();
beforeEach(() => chain.checkpoint());

// Neither settles the signature that it takes.
const CLAIM = { "payment-response": base64Json({ success: true, transaction: `0x${"f".repeat(64)}` }) };
seller.app.get(["/lies", "/fails"], ({ headers, path }, response) => {
  if (!headers["payment-signature"])
    return void response
      .status(402)
      .set(v2Quote([offer(0.02, BASE_SEPOLIA)]).headers)
      .end();
  if (path === "/lies") response.set(CLAIM).end();
  else response.status(500).end();
});

async function watchedGateway(on: typeof tempo | typeof chain = chain) {
  const endpoint = await publicEndpoint(on.url);
  const policy = { onUnexplainedTransfer: "halt", autoPause: false, tier2MinUsd: 1000, allowanceUsd: 1000 };
  const gateway = await fundedGateway(on, { access: seller.access, rail: ALLOWED, rpcUrl: endpoint.url, policy });
  const { runtime } = gateway;
  await on.finalize();
  await gateway.settle();
  let bought = 0;
  return {
    ...gateway,
    endpoint,
    async buy(path = "/exact") {
      const { origin } = /^\/(evm|tempo)/.test(path) ? mpp : seller;
      const response = await gateway.call(`${origin}${path}?n=${++bought}`, {
        headers: { "tripwire-tags": `route=${path}` },
      });
      await response.arrayBuffer();
      return gateway.receiptFor(response);
    },
    poll: (afterMs = POLL_MS) => gateway.settle(afterMs),
    isHalted: async () => (await readHalt(runtime)) !== undefined,
    balance: async () => (await readWallet(runtime)).balanceMicros,
    kinds: async () => (await listTransfers(runtime.db.read, { limit: 100 })).items.map(({ kind }) => kind).reverse(),
  };
}

test(
  "after mixed payments, a deposit, a refund and a reorganisation, the statement ties to the chain",
  { timeout: PAYMENTS * 2000 },
  async () => {
    const { buy, poll, address, runtime, receipt, isHalted, clock } = await watchedGateway();
    const month = spanOf("month", clock.now());
    await chain.mint(address, usd(25));
    const paths = ["/exact", "/upto", "/lies", "/evm", "/exact", "/fails"];
    const receipts = [];
    for (let each = 0; each < PAYMENTS; each++) {
      receipts.push(await buy(paths[each % paths.length]));
      if (each % 25 === 12) await poll();
    }
    await chain.transfer(seller.payTo, address, usd(0.01));
    const undone = await buy();
    await poll();
    expect((await receipt(undone.id)).payment?.vouchedBy).toBe("chain");
    await chain.reorganise(1);
    await chain.advance(600);
    for (let round = 0; round <= PAYMENTS / 50; round++) await poll(HOUR);

    const sent = await chain.transfersFrom(address);
    const sentMicros = sent.reduce((sum, { micros }) => sum + micros, 0);
    const { byAgent, byTag, unresolved } = await readStatement(runtime.db.read, month);
    // From the month's start, since the test may run over its end.
    expect(await readWalletStatement(runtime.db.read, { ...month, endsAt: month.endsAt + HOUR })).toMatchObject({
      openingMicros: FUNDS,
      moved: {
        deposit: { micros: usd(25) },
        refund: { micros: usd(0.01) },
        payment: { micros: -sentMicros, count: sent.length },
      },
      closingMicros: await chain.balanceOf(address),
      notOnChain: { count: 0 },
      ties: true,
    });
    expect([byAgent.total, unresolved.count]).toEqual([{ micros: sentMicros, count: sent.length }, 0]);
    expect(byTag[0]?.top[0]).toMatchObject({ key: "/exact" });
    expect([(await readAllowance(runtime)).spentMicros, await isHalted()]).toEqual([sentMicros, false]);

    const ended = await Promise.all([...receipts, undone].map(async ({ id }) => (await receipt(id)).payment));
    expect(ended.filter((payment) => payment?.vouchedBy === "chain").map((payment) => payment?.txHash)).toEqual(
      sent.map(({ txHash }) => txHash),
    );
    expect([ended[2], ended[5], ended.at(-1)].map((payment) => payment?.errorCode)).toEqual([
      "false_success",
      "expired_unused",
      "expired_unused",
    ]);
  },
);

test("on Tempo, a charge is known by its memo, and a fee is no theft", async () => {
  const { buy, poll, address, isHalted, kinds, balance, receipt, endpoint } = await watchedGateway(tempo);
  const { id } = await buy("/tempo");
  await buy("/tempo-unsponsored");
  endpoint.methods.length = 0;
  await poll();
  expect([(await kinds()).sort(), await isHalted()]).toEqual([["fee", "payment", "payment"], false]);
  expect([await balance(), (await receipt(id)).payment?.vouchedBy]).toEqual([await tempo.balanceOf(address), "chain"]);
  expect(endpoint.methods.filter((method) => method === "eth_getLogs")).toHaveLength(3);
});

test.each([
  ["on Tempo", tempo],
  ["on another chain", chain],
])("money sent to the address of Tempo's fee manager %s is no fee, and halts", async (_name, on) => {
  const { poll, address, privateKey, isHalted } = await watchedGateway(on);
  const account = privateKeyToAccount(privateKey);
  const call = { address: on.token, abi: erc20Abi, functionName: "transfer", args: [FEE_MANAGER, 10n ** 6n] } as const;
  await on.client.setBalance({ address, value: 10n ** 18n });
  await on.mined(on.client.writeContract({ account, ...call }));
  await poll();
  expect(await isHalted()).toBe(true);
});

test("an endpoint that limits its rate is left alone at the first 429, and each round keeps what it read", async () => {
  const { poll, address, endpoint, isHalted, balance } = await watchedGateway();
  endpoint.settings.maxLogBlocks = 10;
  await chain.mine(20);
  await poll();
  await chain.mine(60);
  await chain.transfer(address, WALLET_B, usd(1));
  for (let round = 0; round < 12 && (await balance()) !== FUNDS - usd(1); round++) {
    endpoint.settings.callsLeft = 12;
    await poll();
    expect(endpoint.settings.callsLeft).toBeGreaterThanOrEqual(-1);
  }
  expect([await balance(), await isHalted()]).toEqual([FUNDS - usd(1), true]);
});

test("a payment that was signed before an upgrade causes no halt, and its tags are totalled", async () => {
  const { buy, poll, runtime, kinds, isHalted } = await watchedGateway();
  await buy();
  const tagTallies = () => runtime.db.read.select().from(tallies).where(eq(tallies.name, "tag_month"));
  const tallied = await tagTallies();
  const migration = readFileSync("drizzle/0010_wallet_books.sql", "utf8").split("--> statement-breakpoint");
  await runtime.db.write(async (tx) => {
    await tx.sql.delete(authorizations);
    await tx.sql.delete(tallies);
    for (const statement of migration.filter((text) => text.includes("INSERT INTO")))
      await tx.sql.run(sql.raw(statement));
  });
  await poll();
  expect([await kinds(), await isHalted(), await tagTallies()]).toEqual([["payment"], false, tallied]);
  expect(tallied).toHaveLength(1);
});

test("a transfer made with the key outside Tripwire halts it within one polling period", async () => {
  const { buy, poll, address, isHalted, kinds } = await watchedGateway();
  await buy();
  await chain.transfer(address, WALLET_B, 0);
  await poll();
  expect(await isHalted()).toBe(false);
  await chain.transfer(address, WALLET_B, usd(1));
  await poll();
  expect([await isHalted(), await kinds()]).toEqual([true, ["payment", "unexplained"]]);
  expect((await buy()).code).toBe("halted");
});

test("an endpoint whose logs lag, and which allows ten blocks a search, causes no halt and misses nothing", async () => {
  const { buy, poll, endpoint, isHalted, kinds, balance, receipt } = await watchedGateway();
  const { id } = await buy();
  await chain.mine(120);
  endpoint.settings.logsLag = true;
  await poll();
  expect([await balance(), (await receipt(id)).status]).toEqual([null, "approved"]);

  Object.assign(endpoint.settings, { logsLag: false, maxLogBlocks: 10 });
  await poll();
  expect([await balance(), await kinds()]).toEqual([null, ["payment"]]);
  await poll();
  expect([await balance(), await isHalted()]).toEqual([FUNDS - usd(0.01), false]);

  endpoint.methods.length = 0;
  await chain.mine();
  await poll();
  expect(endpoint.methods.length).toBeLessThanOrEqual(7);
});

test("an endpoint that serves another chain under this one's id releases nothing", async () => {
  const { buy, poll, endpoint, receipt, balance, isHalted } = await watchedGateway();
  const { id } = await buy();
  const impostor = await startEvmChain();
  try {
    await impostor.mine(50);
    await impostor.advance(600);
    endpoint.settings.nodeUrl = impostor.url;
    for (let round = 0; round < 3; round++) await poll(HOUR);
    expect([(await receipt(id)).status, await isHalted()]).toEqual(["approved", false]);
  } finally {
    endpoint.settings.nodeUrl = chain.url;
    await impostor.close();
  }
  await poll(HOUR);
  expect([(await receipt(id)).payment?.vouchedBy, await balance()]).toEqual(["chain", FUNDS - usd(0.01)]);
});
