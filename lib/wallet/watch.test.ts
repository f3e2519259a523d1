import { describe, expect, test } from "vitest";
import { priced, recordingNotifier, scriptedRail, wallet } from "@/e2e/support/ports";
import { routeCaller } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import { scriptedAccount } from "@/e2e/support/scripted-account";
import { usd } from "@/lib/core/money/usd";
import { DAY, HOUR, MINUTE, SECOND, spanOf } from "@/lib/core/time";
import * as routes from "@/lib/http/routes/wallet";
import { readPayee } from "@/lib/payees/records";
import type { Transfer } from "@/lib/payments/accounts";
import { resolvePayment } from "@/lib/payments/actions";
import type { Rail, RailOutcome } from "@/lib/payments/rail";
import { readAllowance } from "@/lib/reports/allowance";
import { Backtest } from "@/lib/reports/backtest/backtest";
import { countNeedsYou, readNeedsYou } from "@/lib/reports/needs-you";
import { readStatement } from "@/lib/reports/statement";
import { listTransfers } from "@/lib/reports/wallet";
import { readHalt, resume } from "@/lib/safety/halt";

const POLL_MS = 15 * SECOND;
const CLAIMED: RailOutcome = { state: "paid", vouchedBy: "merchant", merchantStatus: 200 };

/** Two accounts of $10. Each payment is for $0.10, which its merchant says was paid. Its `ref` is its id. */
async function watched(policy: object = {}, chain = scriptedAccount()) {
  const other = scriptedAccount("eip155:137");
  const { alerts, notifier } = recordingNotifier();
  const proofs = new Map<unknown, RailOutcome>();
  const merchant: { answer: RailOutcome; ref?: string } = { answer: CLAIMED };
  const rail: Rail = {
    ...scriptedRail({ quote: () => priced(0.1), send: () => merchant.answer }).rail,
    prepare: async ({ order: { paymentId: ref } }) => ({
      state: "ready",
      sign: () => ({
        request: ref,
        callLandsWithinMs: 0,
        validUntil: world.clock.now() + 5 * MINUTE,
        onChain: { network: chain.account.network, ref: merchant.ref ?? ref },
        refMayRepeat: merchant.ref !== undefined,
      }),
    }),
    lookup: async ({ request }) => proofs.get(request) ?? { state: "unknown" },
    accounts: async () => [chain.account, other.account],
  };
  const world = await testRuntime({ policy: { onUnexplainedTransfer: "halt", ...policy }, ports: { rail, notifier } });
  const call = routeCaller(world.runtime);
  await world.settle();
  return {
    ...world,
    chain,
    other,
    proofs,
    merchant,
    call,
    buy: async (fields = {}) => (await world.pay({ url: "https://searchapi.example/", ...fields })).id,
    move: (dollars: number, fields?: Partial<Transfer>) => chain.move(dollars, { at: world.clock.now(), ...fields }),
    /** The second tick sends the alerts that the first staged. */
    poll: (afterMs = POLL_MS) => world.settle(afterMs).then(() => world.settle()),
    told: () => alerts.map(({ kind }) => kind).filter((kind) => !["ledger_head", "digest"].includes(kind)),
    listed: async () => (await call(routes.transfers)).body.transfers.reverse(),
    balances: async () => (await call(routes.wallet)).body.accounts.map(({ balanceUsd }: never) => balanceUsd),
    isHalted: async () => (await readHalt(world.runtime)) !== undefined,
    statement: (at = world.clock.now()) => readStatement(world.runtime.db.read, spanOf("month", at)),
  };
}

test("a transfer confirms its payment, with the chain's transaction and amount", async () => {
  const { buy, move, poll, receipt, runtime } = await watched();
  const id = await buy();
  expect((await receipt(id)).payment).toMatchObject({ vouchedBy: "merchant" });
  const txHash = move(-0.04, { ref: id });
  await poll();
  const explorerUrl = `https://basescan.org/tx/${txHash}`;
  expect((await receipt(id)).payment).toMatchObject({ vouchedBy: "chain", amountUsd: 0.04, txHash, explorerUrl });
  expect((await readAllowance(runtime)).spentMicros).toBe(usd(0.04));
  expect((await readPayee(runtime.db.read, "searchapi.example")).history.paidMicros).toBe(usd(0.04));
});

test("a false success is released only by books that tie, and counts against the merchant", async () => {
  const { buy, poll, receipt, runtime, proofs, chain, told } = await watched();
  const id = await buy();
  proofs.set(id, { state: "not_paid" });
  chain.state.strayMicros = -1;
  await poll(HOUR);
  await poll(HOUR);
  expect((await receipt(id)).status).toBe("approved");

  chain.state.strayMicros = 0;
  await poll(HOUR);
  expect(await receipt(id)).toMatchObject({ status: "blocked", payment: { errorCode: "false_success" } });
  expect((await readAllowance(runtime)).spentMicros).toBe(0);
  const record = { trust: { incidents: 1 }, history: { paidCount: 0, paidMicros: 0 } };
  expect(await readPayee(runtime.db.read, "searchapi.example")).toMatchObject(record);
  expect(told()).toEqual(["wallet_differs", "false_success"]);
});

test("a payment that was given up is counted again if its transfer shows after all", async () => {
  const { buy, poll, move, receipt, proofs, isHalted } = await watched();
  const id = await buy();
  proofs.set(id, { state: "not_paid" });
  await poll();
  expect((await receipt(id)).status).toBe("blocked");
  move(-0.1, { ref: id });
  await poll();
  expect([(await receipt(id)).status, await isHalted()]).toEqual(["approved", false]);
});

test.each<[string, (id: string) => Partial<Transfer>]>([
  ["to another wallet under a payment's nonce", (ref) => ({ ref, counterparty: wallet("e") })],
  ["for more than was signed", (ref) => ({ ref, micros: -usd(0.11) })],
  ["to the merchant under another nonce", () => ({ ref: "0x01" })],
  ["with no nonce", () => ({ counterparty: wallet("e") })],
])("a transfer %s halts", async (_, fields) => {
  const { buy, move, poll, isHalted, told } = await watched();
  move(-0.1, fields(await buy()));
  await poll();
  expect([await isHalted(), told()]).toEqual([true, ["unexplained_transfer"]]);
});

test("by default it only alerts", async () => {
  const { move, poll, isHalted, told, runtime } = await watched({ onUnexplainedTransfer: undefined });
  move(-1);
  move(2, { counterparty: wallet("d") });
  await poll();
  const { items } = await listTransfers(runtime.db.read, { unexplained: true, limit: 5 });
  expect(items).toMatchObject([{ micros: -usd(1) }]);
  expect([await isHalted(), told()]).toEqual([false, ["unexplained_transfer"]]);
});

test("a transfer marked as the owner's does not halt again, even when it is undone and comes back", async () => {
  const { move, poll, isHalted, listed, call, runtime, chain } = await watched();
  move(-1);
  await poll();
  const [{ id }] = await listed();
  expect((await call(routes.own, { id })).body).toEqual({ id, kind: "own" });
  expect([(await call(routes.own, { id })).status, (await call(routes.own, { id: "1e0" })).status]).toEqual([409, 404]);
  expect(await isHalted()).toBe(true);
  await resume(runtime, "owner");

  const undone = chain.transfers.splice(0);
  await poll();
  expect(await listed()).toMatchObject([{ state: "undone" }]);
  chain.transfers.push(...undone);
  chain.finalize();
  await poll();
  expect([await listed(), await isHalted()]).toMatchObject([[{ kind: "own", state: "final" }], false]);
});

test("what left before the first reading is history", async () => {
  const chain = scriptedAccount();
  chain.move(-1);
  const { poll, isHalted, listed } = await watched({}, chain);
  await poll();
  expect([await listed(), await isHalted()]).toMatchObject([[{ kind: "earlier" }], false]);
});

test("a transfer with no nonce waits for its payment's lookup, though the chain's clock is behind, and one more is unexplained", async () => {
  const { buy, move, poll, listed, proofs, isHalted, clock } = await watched();
  const id = await buy();
  const txHash = move(-0.03, { at: clock.now() - 20 * MINUTE });
  await poll();
  expect([await listed(), await isHalted()]).toMatchObject([[{ kind: "unmatched" }], false]);
  move(-0.03);
  proofs.set(id, { state: "paid", vouchedBy: "chain", amountMicros: usd(0.03), txHash });
  await poll();
  expect(await listed()).toMatchObject([{ kind: "payment", receiptId: id }, { kind: "unexplained" }]);
});

describe("a transfer with no nonce causes no halt", () => {
  const proofOf = (txHash: string, dollars = 0.03): RailOutcome => ({
    state: "paid",
    vouchedBy: "chain",
    amountMicros: usd(dollars),
    txHash,
  });

  test.each([
    ["the owner marked its payment not paid", 6 * HOUR, true],
    ["its payment was no longer asked about", 8 * DAY, false],
  ])("when, during an outage, %s", async (_name, outageMs, isMarked) => {
    const { buy, move, poll, proofs, merchant, chain, runtime, receipt, isHalted } = await watched();
    merchant.answer = { state: "unknown" };
    const id = await buy();
    const txHash = move(-0.03);
    chain.state.isDown = true;
    await poll(outageMs);
    if (isMarked) await resolvePayment(runtime, id, "not_paid", "owner");
    await poll(11 * MINUTE);
    chain.state.isDown = false;
    proofs.set(id, proofOf(txHash));
    await poll();
    expect([await isHalted(), (await receipt(id)).payment?.amountUsd]).toEqual([false, 0.03]);
  });

  test("when it is read a week late, and its first lookup fails", async () => {
    const { buy, move, poll, proofs, chain, clock, listed } = await watched();
    const id = await buy();
    const txHash = move(-0.03);
    chain.finalize(clock.now() + 8 * DAY);
    await poll(8 * DAY);
    proofs.set(id, proofOf(txHash));
    await poll(HOUR);
    expect(await listed()).toMatchObject([{ kind: "payment", receiptId: id }]);
  });

  test("when a reorganisation lets the merchant take more of its ceiling", async () => {
    const { buy, move, poll, proofs, chain, clock, receipt, isHalted } = await watched();
    const id = await buy();
    proofs.set(id, proofOf(move(-0.03)));
    await poll();
    chain.transfers.pop();
    proofs.set(id, proofOf(move(-0.08), 0.08));
    await poll();
    chain.finalize(clock.now() + HOUR);
    await poll(HOUR);
    expect([await isHalted(), (await receipt(id)).payment?.amountUsd]).toEqual([false, 0.08]);
  });
});

test("a nonce that the merchant sets is signed once: in one commit, and after its transfer is final", async () => {
  const { buy, move, poll, merchant, chain, receipt } = await watched();
  merchant.ref = "0x07";
  const ids = await Promise.all([buy({ amountUsd: 0.11 }), buy({ amountUsd: 0.12 })]);
  move(-0.1, { ref: merchant.ref });
  chain.finalize();
  await poll(HOUR);
  const receipts = await Promise.all([...ids, await buy()].map((id) => receipt(id)));
  expect(receipts.map(({ status }) => status).sort()).toEqual(["approved", "blocked", "blocked"]);
});

test("the owner hears when reading has not caught up for an hour", async () => {
  const { poll, chain, told } = await watched();
  chain.account.read = async (cursor = "0") => ({ transfers: [], cursor, finalAt: 0 });
  await poll();
  expect(told()).toEqual([]);
  await poll(HOUR);
  expect(told()).toEqual(["wallet_unread"]);
});

test("the owner hears of an endpoint that has never worked, after an hour too", async () => {
  const chain = scriptedAccount();
  chain.state.isDown = true;
  const { poll, told } = await watched({}, chain);
  await poll(HOUR - MINUTE);
  expect(told()).toEqual([]);
  await poll(MINUTE);
  expect(told()).toEqual(["wallet_unread"]);
});

test("a metered call that cost nothing stays counted, and asks nothing of the owner at any point", async () => {
  const { buy, poll, receipt, merchant, proofs, runtime, told } = await watched({ autoPause: { blocksPerHour: 2 } });
  merchant.answer = { state: "unknown", errorCode: "nothing_charged", merchantStatus: 200 };
  const ids = [await buy(), await buy()];
  const counted = { status: "payment_unknown", amounts: { unresolvedUsd: 0.1 } };
  expect(await Promise.all(ids.map(receipt))).toMatchObject([counted, counted]);
  expect([(await readNeedsYou(runtime.db.read)).unconfirmed, await countNeedsYou(runtime.db.read)]).toEqual([[], 0]);

  for (const id of ids) proofs.set(id, { state: "not_paid", errorCode: "expired_unused" });
  await poll(10 * MINUTE);
  expect(await receipt(ids[0]!)).toMatchObject({ status: "blocked", code: "nothing_to_pay" });
  expect([told(), await countNeedsYou(runtime.db.read)]).toEqual([[], 0]);
  const { policy } = await runtime.rules.read(runtime.db.read);
  expect(await new Backtest(runtime.db.read, { policy, prices: { 1: 0, 2: 0 } }).advance(Infinity)).toMatchObject({
    identical: 2,
  });
});

test("a payment that is undone and settled by another transaction stays one payment", async () => {
  const { buy, move, poll, receipt, chain, isHalted, statement } = await watched();
  const id = await buy();
  move(-0.1, { ref: id });
  await poll();
  chain.transfers.pop();
  const txHash = move(-0.1, { ref: id });
  await poll();
  expect([(await receipt(id)).payment?.txHash, await isHalted()]).toEqual([txHash, false]);
  expect((await statement()).wallet).toMatchObject({ ties: true, moved: { payment: { count: 1 } } });
});

test("a second transfer under one payment's ref is unexplained", async () => {
  const { buy, move, poll, listed } = await watched();
  const ref = await buy();
  move(-0.1, { ref });
  move(-0.1, { ref });
  await poll();
  expect(await listed()).toMatchObject([{ kind: "payment" }, { kind: "unexplained" }]);
});

test("transfers that an endpoint left out of final blocks are found by reading again", async () => {
  const { buy, move, poll, chain, listed, balances, told } = await watched();
  move(-0.1, { ref: await buy() });
  chain.finalize();
  chain.state.leavesOutTransfers = true;
  await poll();
  expect(await balances()).toEqual([null, 10]);
  chain.state.leavesOutTransfers = false;
  await poll();
  expect([await listed(), await balances(), told()]).toMatchObject([[{ kind: "payment" }], [9.9, 10], []]);
});

test("a lasting difference is shown and does not halt, and the books tie once the owner accepts it", async () => {
  const { poll, chain, listed, call, isHalted, statement } = await watched();
  chain.state.strayMicros = -usd(2);
  await poll();
  await poll(5 * MINUTE);
  const [difference] = await listed();
  expect([difference, await isHalted()]).toMatchObject([{ kind: "difference", amountUsd: -2 }, false]);
  expect((await statement()).wallet).toMatchObject({ ties: false, closingMicros: usd(18) });
  await call(routes.own, { id: difference.id });
  await poll();
  expect((await statement()).wallet).toMatchObject({ ties: true, openingMicros: usd(20), closingMicros: usd(18) });
});

test("an endpoint that is down stops no other network, keeps its key, and loses no payment however long", async () => {
  const { buy, move, poll, chain, other, call, told, isHalted, listed } = await watched();
  move(-0.1, { ref: await buy() });
  chain.state.isDown = true;
  other.move(5);
  await poll(30 * DAY);
  const { accounts } = (await call(routes.wallet)).body;
  expect(accounts).toMatchObject([
    { balanceUsd: null, problem: "Its endpoint gave no usable answer." },
    { balanceUsd: 15 },
  ]);
  expect(told()).toEqual(["wallet_unread"]);
  chain.state.isDown = false;
  await poll();
  expect([await listed(), await isHalted()]).toMatchObject([[{ kind: "deposit" }, { kind: "payment" }], false]);
});

test("the owner hears once of each fall under the low balance", async () => {
  const { buy, move, poll, told } = await watched({ lowBalanceUsd: 9.95 });
  for (const expected of [["low_balance"], ["low_balance", "low_balance"]]) {
    move(-0.1, { ref: await buy() });
    await poll();
    await poll(2 * HOUR);
    expect(told()).toEqual(expected);
    move(0.1);
    await poll();
  }
});

test("each month opens on the last one's close, and refunds are linked where they can be", async () => {
  const { buy, move, poll, listed, statement, clock, chain } = await watched();
  const [first, second] = [await buy({ tags: { run: "a=1" } }), await buy({ tags: { run: "b" } })];
  move(-0.1, { ref: first });
  move(-0.06, { ref: second });
  const then = clock.now();
  await poll(31 * DAY);
  for (const dollars of [0.06, 0.07, 0.01]) move(dollars);
  move(5, { counterparty: wallet("d") });
  chain.finalize();
  await poll();

  expect((await listed()).slice(2).map(({ kind, receiptId }: never) => [kind, receiptId])).toEqual([
    ["refund", second],
    ["refund", first],
    ["refund", null],
    ["deposit", null],
  ]);
  expect(await statement(then)).toMatchObject({
    byTag: [
      {
        name: "run",
        top: [
          { key: "a=1", micros: usd(0.1) },
          { key: "b", micros: usd(0.06) },
        ],
      },
    ],
    wallet: { openingMicros: usd(20), moved: { payment: { micros: -usd(0.16) } }, closingMicros: usd(19.84) },
  });
  const moved = { refund: { micros: usd(0.14) }, deposit: { micros: usd(5) } };
  expect((await statement()).wallet).toMatchObject({ openingMicros: usd(19.84), moved, closingMicros: usd(24.98) });
});
