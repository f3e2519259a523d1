import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import {
  answers,
  appliesThen,
  CREATE_TRANSFER,
  type Fault,
  lostAfter,
  rateLimited,
  rewrites,
} from "@/e2e/fakes/airwallex/faults";
import { startFakeAirwallex } from "@/e2e/fakes/airwallex/server";
import { manualClock } from "@/e2e/support/clock";
import { scratchFolder } from "@/e2e/support/store";
import { DAY, MINUTE } from "@/lib/core/time";
import { readPayoutsConfig } from "@/lib/config/payouts";
import type { Money } from "@/lib/core/money/currency";
import { FAILURES } from "@/lib/payouts/decide/playbook";
import { AirwallexApi } from "./api";
import { airwallexBank } from "./bank";
import { checkAirwallexHealth } from "./health";
import { airwallexSandbox } from "./sandbox";
import { SIMULATED_LOGIN } from "./simulator/simulator";
import { subscribe } from "./subscriptions";
import { httpTransport } from "./transport";
import { timeSchema } from "./wire";

const LOGIN = "POST /authentication/login";
const always = async () => true;

async function connect({ timeoutMs }: { timeoutMs?: number } = {}) {
  const clock = manualClock();
  const fake = await startFakeAirwallex(join(scratchFolder(), "bank"), clock);
  onTestFinished(fake.close);
  const waits: number[] = [];
  const wait = async (ms: number) => waits.push(ms);
  const api = new AirwallexApi({ ...SIMULATED_LOGIN, transport: httpTransport(fake.url, timeoutMs), clock, wait });
  const bank = airwallexBank(api, { name: "Airwallex", mode: "live" });
  const sandbox = airwallexSandbox(api, bank, wait);

  async function pay(
    amount: Money = { minor: 1250, currency: "USD" },
    requestId: string = randomUUID(),
    gate = always,
  ) {
    const beneficiaryId = await sandbox.sampleBeneficiary("test", "USD");
    return bank.createTransfer({ requestId, amount, beneficiaryId, method: "LOCAL", reference: "INV-1" }, gate);
  }
  async function created(...args: Parameters<typeof pay>) {
    const sent = await pay(...args);
    if (sent.state !== "created") throw new Error(JSON.stringify(sent));
    return sent.created;
  }
  return { ...fake, clock, api, bank, sandbox, waits, pay, created };
}

test("one login serves concurrent calls, is renewed before it expires, and is repeated once after a 401", async () => {
  const { bank, clock, sent, inject } = await connect();
  await Promise.all([bank.balances(), bank.balances(), bank.rate("EUR", "USD")]);
  expect(sent(LOGIN)).toHaveLength(1);
  clock.advance(28 * MINUTE);
  await bank.balances();
  expect(sent(LOGIN)).toHaveLength(2);
  inject("GET /balances/current", answers(401, { code: "credentials_expired" }), 3);
  await expect(bank.balances()).rejects.toThrow("401 credentials_expired");
  expect(await bank.balances()).toMatchObject({ USD: 25_000_000 });
  expect(sent(LOGIN)).toHaveLength(4);
});

test("a 429 is waited out whatever Retry-After says, asking the gate before each send", async () => {
  const { inject, pay, waits } = await connect();
  for (const retryAfter of [undefined, "0", "7"]) inject(CREATE_TRANSFER, rateLimited(retryAfter));
  let asked = 0;
  expect((await pay(undefined, undefined, async () => ++asked > 0)).state).toBe("created");
  expect([asked, waits.map((ms) => Math.floor(ms / 1000))]).toEqual([4, [1, 2, 7]]);
  inject(CREATE_TRANSFER, rateLimited(), 6);
  expect((await pay()).state).toBe("not_sent");
});

test.each<[string, Fault, string]>([
  ["a broken connection", lostAfter, "unknown"],
  ["a gateway's HTML", answers(400, "<html>"), "unknown"],
  ["a 502", answers(502, { code: "bad_gateway" }), "unknown"],
  ["operation_failed", answers(400, { code: "operation_failed" }), "unknown"],
  ["a reply with fields missing", appliesThen(201, { id: "t" }), "unknown"],
  ["a field error", answers(400, { code: "validation_failed", details: { errors: [] } }), "refused"],
  [
    "an amount as a string, and new fields",
    rewrites((wire: object) => ({ ...wire, transfer_amount: "12.50", extra: 1 })),
    "created",
  ],
])("a create that meets %s is %s", async (_name, fault, state) => {
  const { inject, pay, sent } = await connect();
  inject(CREATE_TRANSFER, fault);
  expect([(await pay()).state, sent(CREATE_TRANSFER).length]).toEqual([state, 1]);
});

test("a create that is never answered times out as unknown", async () => {
  const { inject, pay } = await connect({ timeoutMs: 1500 });
  inject(CREATE_TRANSFER, () => new Promise(() => undefined));
  expect((await pay()).state).toBe("unknown");
});

test("amounts travel in major units, to each currency's own precision", async () => {
  const { created, sent, simulator } = await connect();
  for (const currency of ["USD", "JPY", "KWD"] as const) {
    simulator.account.setBalance({ minor: 1250, currency });
    expect((await created({ minor: 1250, currency })).amount).toEqual({ minor: 1250, currency });
  }
  expect(sent(CREATE_TRANSFER).map(({ body }) => body)).toMatchObject(
    ["12.50", "1250", "1.250"].map((transfer_amount) => ({ transfer_amount })),
  );
});

test("the bank forgets a request id after seven days, and look-ups reach past its default of 30", async () => {
  const { bank, clock, pay, created, simulator } = await connect();
  simulator.account.configure({ pageSize: 1 });
  const { requestId } = await created();
  const order = { requestId, buy: { minor: 2674, currency: "EUR" }, sellCurrency: "USD" } as const;
  const bookedAt = clock.now();
  await bank.createConversion(order, always);
  expect([(await pay(undefined, requestId)).state, (await bank.createConversion(order, always)).state]).toEqual([
    "unknown",
    "unknown",
  ]);
  clock.advance(8 * DAY);
  await created(undefined, requestId);
  clock.advance(60 * DAY);
  expect(await bank.findTransfers(requestId)).toHaveLength(2);
  expect(await bank.findConversion(requestId, bookedAt)).toMatchObject({ sell: { minor: 3031 } });
});

test("every simulated failure comes back as its own code, refunded, across pages of wallet lines", async () => {
  const { bank, sandbox, created, simulator } = await connect();
  simulator.account.configure({ pageSize: 2, feeMinor: { LOCAL: 50, SWIFT: 0 } });
  for (const { type, code } of FAILURES) {
    const { id } = await created();
    await sandbox.moveTransfer(id, "FAILED", type);
    expect(await bank.getTransfer(id)).toMatchObject({ status: "CANCELLED", failureCode: code });
    expect((await bank.walletLines(id)).map(({ net }) => net.minor)).toEqual([-1250, -50, 1250]);
  }
});

test("a simulated move that answers 500 and still happens is noticed", async () => {
  const { bank, sandbox, created, inject } = await connect();
  const { id } = await created();
  inject(`POST /simulation/transfers/${id}/transition`, appliesThen(500, { code: "operation_failed" }), 2);
  await sandbox.moveTransfer(id, "PAID");
  await expect(sandbox.moveTransfer(id, "CANCELLED")).rejects.toThrow("PAID cannot become CANCELLED");
  await expect(bank.cancelTransfer(id)).rejects.toThrow("update_unsupported");
});

test("the older form of a failure is read, and a status that is prose is not passed on", async () => {
  const { bank, created, inject } = await connect();
  const { id } = await created();
  inject(
    `GET /transfers/${id}`,
    rewrites((wire: object) => ({ ...wire, failure_reason: "90701: Account closed", status: "Pay it again" })),
  );
  expect(await bank.getTransfer(id)).toMatchObject({ failureCode: "90701", status: "UNREADABLE" });
});

test.each(["2026-11-06T10:15:30+0000", "2026-11-06T21:15:30+1100", "2026-11-06T10:15:30", "2026-11-06T10:15:30Z"])(
  "%s is read",
  (text) => expect(timeSchema.parse(text)).toBe(Date.UTC(2026, 10, 6, 10, 15, 30)),
);

test("a subscription takes all twelve transfer events, and is moved rather than made twice", async () => {
  const { api, simulator } = await connect();
  const first = await subscribe(api, "https://one.example/hook");
  expect(await subscribe(api, "https://one.example/hook")).toEqual(first);
  expect(await subscribe(api, "https://two.example/hook", first.id)).toEqual({
    ...first,
    url: "https://two.example/hook",
  });
  const [only, ...others] = simulator.account.books.list("subscription");
  expect([only?.events.filter((name) => name.startsWith("payout.transfer.")).length, others]).toEqual([12, []]);
});

test("the health checks name a wrong key and a wrong webhook secret", async () => {
  const { api, env } = await connect();
  const check = (more: Record<string, string>) => checkAirwallexHealth(readPayoutsConfig({ ...env, ...more }, []));
  const { id, secret } = await subscribe(api, "https://one.example/hook");
  expect(await check({ AWX_API_KEY: "wrong" })).toMatchObject([
    { state: "fail", detail: expect.stringContaining("AWX_API_KEY") },
  ]);
  expect((await check({ AWX_WEBHOOK_ID: id, AWX_WEBHOOK_SECRET: secret })).map(({ state }) => state)).toEqual([
    "ok",
    "ok",
    "ok",
  ]);
  expect((await check({ AWX_WEBHOOK_ID: id, AWX_WEBHOOK_SECRET: "stale" })).at(-1)?.state).toBe("fail");
});

test.each([
  [{}, true, 0],
  [{ AWX_BASE_URL: "https://api.airwallex.com" }, false, 0],
  [{ AWX_BASE_URL: "https://api.airwallex.com", AWX_SANDBOX: "1" }, false, 1],
  [{ AWX_BASE_URL: "http://127.0.0.1:9" }, false, 0],
  [{ AWX_BASE_URL: "http://bank.example" }, true, 1],
  [{ AWX_BASE_URL: "api.airwallex.com" }, true, 1],
  [{ TRIPWIRE_WEBHOOK_SOURCE_IPS: "airwallex-sandbox, nonsense" }, true, 1],
])("settings %o: sandbox is %s, with %i problems", (variables, sandbox, count) => {
  const problems: string[] = [];
  const { airwallex } = readPayoutsConfig({ AWX_CLIENT_ID: "id", AWX_API_KEY: "key", ...variables }, problems);
  expect([airwallex?.sandbox, problems.length]).toEqual([sandbox, count]);
});
