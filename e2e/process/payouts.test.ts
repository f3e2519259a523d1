import { readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { CREATE_CONVERSION, CREATE_TRANSFER, type Fault } from "@/e2e/fakes/airwallex/faults";
import { startFakeAirwallex } from "@/e2e/fakes/airwallex/server";
import { freePort } from "@/e2e/support/free-port";
import { runTripwire, type Server, startServer } from "@/e2e/support/server";
import { scratchFolder } from "@/e2e/support/store";
import { DEMO_PAYOUT_POLICY } from "@/lib/ladder/payout-policy";

const POLICY = {
  allowanceUsd: 1,
  perPaymentCapUsd: 1,
  tier1MinUsd: 1e6,
  tier2MinUsd: 1e6,
  payouts: DEMO_PAYOUT_POLICY,
};
const ACCESS = {
  TRIPWIRE_OWNER_TOKEN: "owner-token-for-payouts-0123456789",
  TRIPWIRE_AGENT_KEYS: "ops:agent-key-for-payouts-0123456789",
};
const eventually = <Value>(check: () => Value | Promise<Value>) =>
  vi.waitFor(check, { timeout: 90_000, interval: 200 });

async function setUp() {
  const folder = scratchFolder();
  const fake = await startFakeAirwallex(join(folder, "bank"));
  onTestFinished(fake.close);
  async function start(env: Record<string, string> = {}) {
    const server = await startServer({ folder, policy: POLICY, env: { ...ACCESS, ...fake.env, ...env } });
    onTestFinished(async () => void (await server.kill()));
    return server;
  }
  const run = (...args: string[]) => runTripwire(["payouts", ...args], { folder, env: fake.env });
  return { folder, fake, start, run, account: fake.simulator.account };
}

const act = (server: Server, id: string, action: string, body = {}) =>
  server.call("POST", `/api/payouts/incidents/${id}/${action}`, body);

/** Pays an invoice, has the bank time it out, and returns its incident. */
async function failedInvoice(server: Server, payee: string, reference: string, amount: string): Promise<string> {
  const { body } = await server.call("POST", "/api/payouts/invoices", { payee, reference, amount });
  const id = await eventually(async () => {
    const { incidents } = (await server.call("GET", "/api/payouts")).body;
    const mine = incidents.find(({ paymentId }: { paymentId: string }) => paymentId === body.id);
    expect(mine?.summary?.transferStatus).toBeTruthy();
    return mine.id;
  });
  expect((await act(server, id, "simulate", { status: "FAILED", failureType: "CHANNEL_TIMEOUT" })).status).toBe(200);
  return id;
}

test("kill -9 on each side of a transfer and a conversion, then two processes racing, leave exactly one of each", async () => {
  const { fake, start, run, account } = await setUp();
  const [setup, first] = await Promise.all([run("setup", "--json"), start()]);
  for (const beneficiary of JSON.parse(setup.stdout).beneficiaries) {
    const supplier = { ...beneficiary, payee: `${beneficiary.currency}.example`, name: beneficiary.currency };
    expect((await first.call("POST", "/api/payouts/suppliers", supplier)).status).toBe(201);
  }
  const three = (payee: string) =>
    Promise.all([1, 2, 3].map((n) => failedInvoice(first, payee, `${payee}-${n}`, `2${n}.00`)));
  const [dollars, euros] = [await three("usd.example"), await three("eur.example")];
  account.setBalance({ minor: 100_000, currency: "EUR" });

  // Four calls are left hanging: of each kind, one before the bank has applied it and one after.
  let hanging = 0;
  const hang: Fault = () => new Promise(() => hanging++);
  for (const call of [CREATE_TRANSFER, CREATE_CONVERSION]) {
    fake.inject(call, hang);
    fake.inject(call, (bank, request) => bank().then(() => hang(bank, request)));
  }
  for (const [index, id] of euros.slice(0, 2).entries()) {
    const { fingerprint } = (await act(first, id, "review-funding")).body;
    act(first, id, "approve-funding", { fingerprint, reason: "The wallet is short." }).catch(() => undefined);
    await eventually(() => expect(hanging).toBe(index + 1));
  }
  for (const id of dollars.slice(0, 2)) act(first, id, "replace").catch(() => undefined);
  await eventually(() => expect(hanging).toBe(4));
  await first.kill("SIGKILL");
  const live = () => account.books.list("transfer").filter(({ status }) => status !== "CANCELLED");
  expect([live().length, account.books.list("conversion").length]).toEqual([1, 1]);

  const servers = await Promise.all([start(), start()]);
  const [one] = servers;
  await eventually(async () => {
    const views = await Promise.all(
      [...dollars.slice(0, 2), ...euros.slice(0, 2)].map((id) => one.call("GET", `/api/payouts/incidents/${id}`)),
    );
    expect(views.map(({ body }) => (body.conversions[0] ?? body.attempts[1]).state)).toEqual([
      "live",
      "live",
      "settled",
      "settled",
    ]);
  });

  async function race(id: string, action: string) {
    const replies = await Promise.all([...servers, ...servers].map((server) => act(server, id, action)));
    return replies.map(({ status }) => status).sort();
  }
  account.setBalance({ minor: 100_000, currency: "EUR" });
  expect(await race(dollars[2]!, "replace")).toEqual([200, 409, 409, 409]);
  expect(await race(euros[2]!, "fund")).toEqual([200, 409, 409, 409]);

  expect(
    live()
      .map(({ reference }) => reference)
      .sort(),
  ).toEqual([1, 2, 3].map((n) => `usd.example-${n}`));
  expect(
    account.books
      .list("conversion")
      .map(({ buy_amount }) => buy_amount)
      .sort(),
  ).toEqual([34.37, 35.37, 36.37]);
  expect((await one.call("GET", "/api/ledger/verify")).body.ok).toBe(true);
});

test("smoke takes one invoice through a late return on the sandbox, and refuses any other host", async () => {
  const { folder, fake, run, account } = await setUp();
  const [smoke, elsewhere] = await Promise.all([
    run("smoke"),
    runTripwire(["payouts", "smoke"], { folder, env: { ...fake.env, AWX_SANDBOX: "0" } }),
  ]);
  expect(smoke).toMatchObject({ code: 0, stdout: expect.stringContaining("One live transfer") });
  expect(elsewhere).toMatchObject({ code: 1, stderr: expect.stringContaining("only on Airwallex's sandbox") });
  expect(account.books.list("transfer").map(({ status }) => status)).toEqual(["CANCELLED", "PAID"]);
});

test("register saves the secret unprinted, and ping passes only on the listener's own port", async () => {
  const { folder, start, run, account } = await setUp();
  const envFile = join(folder, ".env");
  writeFileSync(envFile, Buffer.from("\ufeff# Mine\r\nAWX_WEBHOOK_SECRET=\r\nTRIPWIRE_SWEEP_MS=5000", "utf16le"));
  const registered = await run("webhook", "register", "--url", "https://hooks.example");
  const [{ id, secret, url }] = account.books.list("subscription") as [{ id: string; secret: string; url: string }];
  expect(url).toBe("https://hooks.example/api/webhooks/airwallex");
  expect(JSON.stringify(registered)).not.toContain(secret);
  expect(readFileSync(envFile, "utf8")).toBe(
    `# Mine\nTRIPWIRE_SWEEP_MS=5000\nAWX_WEBHOOK_ID=${id}\nAWX_WEBHOOK_SECRET=${secret}\n`,
  );
  expect(statSync(envFile).mode & 0o777).toBe(0o600);

  const port = await freePort();
  const server = await start({ TRIPWIRE_WEBHOOK_PORT: port });
  const [listener, dashboard] = await Promise.all(
    [`http://127.0.0.1:${port}`, server.url].map((to) => run("webhook", "ping", "--url", to)),
  );
  expect(listener).toMatchObject({ code: 0 });
  expect(dashboard).toMatchObject({ code: 1, stdout: expect.stringContaining("not at the dashboard's port") });

  await run("webhook", "register", "--delete");
  expect([account.books.list("subscription"), readFileSync(envFile, "utf8")]).toEqual([
    [],
    "# Mine\nTRIPWIRE_SWEEP_MS=5000\n",
  ]);
});

test("start --tunnel ends with the cause when there is no account to subscribe", async () => {
  const ended = await runTripwire(["start", "--tunnel"], { folder: scratchFolder(), env: { PORT: "0" } });
  expect(ended).toMatchObject({ code: 1, stderr: expect.stringContaining("needs an Airwallex account") });
});
