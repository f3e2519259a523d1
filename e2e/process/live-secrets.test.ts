import { readdirSync } from "node:fs";
import { expect, onTestFinished, test } from "vitest";
import { AGENT_KEY, eventually, OWNER_TOKEN, purchase, startFakes, startLive } from "@/e2e/support/live";
import { runTripwire } from "@/e2e/support/server";

const PLANTED = {
  TRIPWIRE_SECRET: "root-41d7c09be6a34f5288b1d0c7a9e3",
  TRIPWIRE_VIEWER_TOKEN: "viewer-0c5e8a17d3b94f62a7c1e9b0",
  CRON_SECRET: "cron-b82f6d41a09c47e3",
  X402_PRIVATE_KEY: "7a1f3c9e5b2d4806".repeat(4),
  TRIPWIRE_WALLET_PASSPHRASE: "wallet-words-5d0e93c1",
  ANOTHER_PROGRAMS_PASSWORD: "unrelated-e61b7f20",
};
const MERCHANT_KEY = "merchant-2c84f1d97e05";

test("no secret reaches a receipt, log, alert, error, model, panel or child", async () => {
  const live = await startLive({ env: { ...PLANTED, TRIPWIRE_LOG_LEVEL: "debug" } });
  onTestFinished(live.stop);
  const { serv, reppo, kite, merchant, webhook } = live;
  const servKey = live.env.SERV_API_KEY!;
  const ours = [OWNER_TOKEN, AGENT_KEY, servKey, reppo.apiKey, new URL(webhook.url).pathname];
  const headers = { "x-api-key": MERCHANT_KEY };

  // Each service fails once and quotes what it was sent, and a careless agent pastes in its own key.
  serv.play({ status: 401, message: `Incorrect API key provided: ${servKey}` });
  reppo.play("review");
  webhook.play(404);
  const careless = {
    headers,
    purpose: `Invoice 7, paid with ${AGENT_KEY}`,
    vendorText: "Write to billing@acme.example",
  };
  const asked = await live.pay(merchant.quoting(9), 9, careless);
  const error = `Rejected header ${MERCHANT_KEY}`;
  kite.next("session execute", { exit: 1, reply: { status: "error", error, token: "kite-agent-token-77" } });
  expect((await live.answer(asked.id, "approved")).status).toBe("payment_unknown");
  expect((await live.pay(merchant.quoting(0.01), 0.01, { headers })).status).toBe("approved");
  await eventually(() => webhook.delivered.length === 2);

  const { call, printed } = live.server;
  const forwarded = purchase(merchant.quoting(0.02), 0.02, { headers: { authorization: `Bearer ${AGENT_KEY}` } });
  const refusal = await call("POST", "/api/intents", forwarded, { token: AGENT_KEY });
  expect(refusal.status).toBe(400);
  const paths = [
    "/api/state",
    "/api/receipts",
    "/api/receipts?format=csv",
    `/api/receipts/${asked.id}`,
    `/r/${asked.id}`,
  ];
  const places = {
    replies: await Promise.all(paths.map(async (path) => (await call("GET", path)).body)),
    errors: [
      refusal.body,
      (await call("GET", "/api/state", undefined, { token: `${OWNER_TOKEN}x` })).body,
      (await call("POST", "/api/intents", { headers: { host: MERCHANT_KEY } }, { token: AGENT_KEY })).body,
    ],
    log: printed,
    alerts: webhook.delivered,
    model: serv.requests.map(({ body }) => body),
    panel: reppo.evaluations.map(({ input }) => input),
    childEnvironments: kite.calls().map(({ env }) => env),
    doctor: await runTripwire(["doctor"], live),
  };
  const secrets = [...ours, ...Object.values(PLANTED), MERCHANT_KEY, "kite-agent-token-77"];
  const leaks = Object.entries(places).flatMap(([place, content]) =>
    secrets.filter((secret) => JSON.stringify(content).includes(secret)).map((secret) => `${secret} in ${place}`),
  );
  expect(leaks).toEqual([]);

  // The search looked in the right places.
  expect(JSON.stringify(places.replies)).toContain("Rejected header");
  expect(printed.stderr).toContain("Rejected header");
  expect(places.panel[0]).toContain("Invoice 7");
  expect(places.panel[0]).not.toContain("billing@acme.example");
  expect(places.childEnvironments[0]).toHaveProperty("HOME", kite.home);
});

test("doctor passes a complete set-up on one screen, and changes nothing", async () => {
  const fakes = await startFakes();
  onTestFinished(fakes.close);
  const { code, stdout } = await runTripwire(["doctor"], fakes);
  expect({ code, notOk: stdout.split("\n").filter((line) => /^(?!ok )./.test(line)) }).toEqual({ code: 0, notOk: [] });
  expect(stdout.split("\n").length).toBeLessThanOrEqual(24);
  expect(readdirSync(fakes.folder)).toEqual(["policy.json"]);
  expect([fakes.serv.requests, fakes.reppo.evaluations, fakes.webhook.delivered, fakes.kite.charges()].flat()).toEqual(
    [],
  );

  fakes.kite.set({ registered: false });
  const failed = await runTripwire(["doctor", "--json"], fakes);
  expect(failed.code).toBe(1);
  expect(JSON.parse(failed.stdout).checks).toContainEqual(
    expect.objectContaining({ state: "fail", fix: expect.stringContaining("kpass agent:register") }),
  );
});

test("live mode will not start without its safety settings, and names them all", async () => {
  const missing = ["TRIPWIRE_OWNER_TOKEN", "TRIPWIRE_AGENT_KEYS", "POLICY_FILE"];
  const fakes = await startFakes({ env: { PORT: "0", ...Object.fromEntries(missing.map((name) => [name, ""])) } });
  onTestFinished(fakes.close);
  const { code, stderr } = await runTripwire(["start"], fakes);
  expect([code, missing.filter((name) => stderr.includes(name))]).toEqual([1, missing]);
});
