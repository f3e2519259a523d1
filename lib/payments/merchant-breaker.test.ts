import { afterAll, expect, test } from "vitest";
import { offer, v2Quote } from "@/e2e/fakes/merchant/quotes";
import { startMerchant } from "@/e2e/fakes/merchant/server";
import { testGateway } from "@/e2e/support/gateway";
import { gate, recordingNotifier, scriptedRail } from "@/e2e/support/ports";
import { routeCaller } from "@/e2e/support/routes";
import { testRuntime } from "@/e2e/support/runtime";
import { MINUTE } from "@/lib/core/time";
import { recheckMany, resolveMany } from "@/lib/http/routes/decisions";
import type { RailOutcome } from "./rail";

const FAILED: RailOutcome = { state: "unknown", merchantStatus: 500 };
const DELIVERED: RailOutcome = { state: "paid", merchantStatus: 200 };

async function failingMerchant() {
  const scripted = scriptedRail({ send: () => FAILED });
  const { alerts, notifier } = recordingNotifier();
  const world = await testRuntime({
    policy: { autoPause: { blocksPerHour: 3 } },
    ports: { rail: scripted.rail, notifier },
  });
  let asked = 0;
  const request = () => ({ amountUsd: 0.01, url: `https://searchapi.example/${++asked}` });
  async function buy(times = 1) {
    const receipts = [];
    for (let each = 0; each < times; each++) receipts.push(await world.pay(request()));
    return receipts;
  }
  return { ...world, ...scripted, alerts, request, buy };
}

test("signing stops after five failures in a row, the owner hears once, and no one is asked or paused", async () => {
  const { buy, sent, alerts, pay } = await failingMerchant();
  const receipts = await buy(12);
  expect(sent).toHaveLength(5);
  expect(receipts.slice(5).map(({ code }) => code)).toEqual(Array(7).fill("merchant_failing"));
  expect(alerts.map(({ kind }) => kind).filter((kind) => kind !== "ledger_head")).toEqual([
    "unconfirmed",
    "merchant_failing",
  ]);
  expect((await pay({ payee: "weatherdata.example" })).code).not.toBe("merchant_failing");
});

test("one success ends a run", async () => {
  const { buy, sent, script } = await failingMerchant();
  await buy(4);
  script.send = () => DELIVERED;
  await buy();
  script.send = () => FAILED;
  await buy(6);
  expect(sent).toHaveLength(10);
});

test("one request is tried after each pause, which doubles, and a success resumes signing", async () => {
  const { buy, sent, script, clock, submit, request, settle } = await failingMerchant();
  await buy(5);
  clock.advance(MINUTE);
  const [, refused] = await buy(2);
  expect([sent.length, Date.parse(refused!.retryAt!) - clock.now()]).toEqual([6, 2 * MINUTE]);

  clock.advance(2 * MINUTE);
  const answer = gate<RailOutcome>();
  script.send = () => answer.opened;
  const together = await Promise.all([submit(request()), submit(request()), submit(request())]);
  expect(together.map(({ payment }) => payment.code)).toEqual([null, "merchant_failing", "merchant_failing"]);
  answer.open(DELIVERED);
  await settle();
  expect((await buy(2)).map(({ status }) => status)).toEqual(["approved", "approved"]);
});

test("unknown payments are resolved together, and one that cannot be is named", async () => {
  const { buy, runtime, receipt } = await failingMerchant();
  const ids = (await buy(6)).map(({ id }) => id);
  const { body } = await routeCaller(runtime)(resolveMany, { json: { ids: [...ids, "pi_none"], answer: "not_paid" } });
  expect(body).toMatchObject({ resolved: ids.slice(0, 5), refused: [{ id: ids[5] }, { id: "pi_none" }] });
  expect((await receipt(ids[0]!)).payment).toMatchObject({ state: "not_paid", resolvedBy: "owner" });
});

test("unknown payments are asked about together, each under its first key", async () => {
  const { buy, runtime, script, sent } = await failingMerchant();
  const ids = (await buy(2)).map(({ id }) => id);
  script.send = () => DELIVERED;
  const { body } = await routeCaller(runtime)(recheckMany, { json: { ids: [...ids, ids[0], "pi_none"] } });
  expect(body).toMatchObject({ receipts: ids.map((id) => ({ id, status: "approved" })), refused: [{ id: "pi_none" }] });
  expect(sent.slice(2)).toEqual(sent.slice(0, 2).map((first) => ({ ...first, attempt: "repeat" })));
});

const merchant = await startMerchant();
afterAll(() => merchant.close());

test("the gateway says when to try again", async () => {
  const { call } = await testGateway({ access: merchant.access });
  const statuses = [];
  for (let each = 0; each < 5; each++)
    statuses.push(
      (await call(merchant.route(({ payment }) => (payment ? { status: 500 } : v2Quote([offer(0.01)]))))).status,
    );
  const refusal = await call(merchant.quoting(0.01));
  expect([statuses, refusal.status, refusal.headers.get("retry-after")]).toEqual([Array(5).fill(500), 402, "60"]);
  expect(await refusal.json()).toMatchObject({ code: "merchant_failing", retryAt: expect.any(String) });
});
