import { build } from "esbuild";
import { expect, test, vi } from "vitest";
import { offer, v1Quote, v2Quote } from "@/e2e/fakes/merchant/quotes";
import type { Reply } from "@/e2e/fakes/merchant/server";
import { apiFetch, losingReplies } from "@/e2e/support/api-fetch";
import { anIntent } from "@/e2e/support/intents";
import { ORIGIN } from "@/e2e/support/routes";
import { testRuntime, type TestRuntimeOptions } from "@/e2e/support/runtime";
import { createMockRail } from "@/lib/adapters/mocks/rail";
import type { Order, RailOutcome } from "@/lib/payments/rail";
import { packagePath } from "@/lib/system/package-path";
import { createClient } from "./index";

const SHOP = "https://searchapi.example/search?q=tides";
const PURCHASE = { agentTask: "Search the web for facts about tidal power", maxUsd: 0.2 };

const bought = (body: Uint8Array | string, status = 200) => ({
  response: { status, headers: { "content-type": "application/x-tides" }, body: [Buffer.from(body)] },
});
const replyOf = ({ status, headers, body }: Reply): Response =>
  Response.json(body, { status, headers: headers as Record<string, string> });

interface Scene extends TestRuntimeOptions {
  merchant?: () => Response;
  outcome?: RailOutcome;
}

async function start({ merchant, outcome = { state: "paid", ...bought("low") }, ...options }: Scene = {}) {
  const [simulated, orders] = [createMockRail(), [] as Order[]];
  const send = vi.fn(async () => outcome);
  const prepare: typeof simulated.prepare = (clearance) => (orders.push(clearance.order), simulated.prepare(clearance));
  const world = await testRuntime({ ...options, ports: { rail: { ...simulated, prepare, send } } });
  const fetch = apiFetch(world.runtime, async () => merchant?.() ?? replyOf(v2Quote([offer(0.01)])));
  const tripwire = createClient({ url: `${ORIGIN}/`, fetch });
  return { ...world, fetch, tripwire, orders, send, paidFetch: tripwire.wrapFetch(PURCHASE) };
}

test("pays, is blocked, lists and reads its policy", async () => {
  const { tripwire } = await start();
  const paid = await tripwire.pay(anIntent());

  expect(await tripwire.receipt(paid.id)).toMatchObject({ status: "approved", response: { body: "low" } });
  expect(await tripwire.pay(anIntent({ payee: "mixer.example" }))).toMatchObject({ code: "payee_denied" });
  expect((await tripwire.receipts({ status: "approved", cursor: undefined })).receipts).toEqual([paid]);
  expect(await tripwire.policy()).toMatchObject({ spentUsd: 0.1, remainingUsd: 99.9 });
});

test("waits through an approval, or cancels", async () => {
  const { tripwire, settle, answer } = await start({ policy: { ownerMinUsd: 0.05 } });
  const first = await tripwire.pay(anIntent(), { waitSeconds: 0 });
  const second = await tripwire.pay(anIntent({ amountUsd: 0.11 }), { waitSeconds: 0 });
  await settle();
  const waiting = tripwire.receipt(first.id, { waitSeconds: 30 });

  expect(await tripwire.cancel(second.id)).toMatchObject({ status: "blocked", code: "cancelled" });
  await answer(first.id, "approved");
  expect((await waiting).status).toBe("approved");
});

test("a refusal of the call is typed and names its fields", async () => {
  await expect((await start()).tripwire.pay(anIntent({ amountUsd: 0 }))).rejects.toMatchObject({
    name: "TripwireApiError",
    code: "invalid_request",
    status: 400,
    issues: [{ path: "amountUsd" }],
    requestKey: expect.any(String),
  });
});

test("an address that is not Tripwire's is named as such", async () => {
  const tripwire = createClient({ fetch: async () => new Response("<html>", { status: 404 }) });
  await expect(tripwire.policy()).rejects.toMatchObject({ code: "unreachable", status: 404 });
});

test("a lost reply is asked for again, and pays once", async () => {
  const { fetch, send } = await start();
  const tripwire = createClient({ url: ORIGIN, fetch: losingReplies(1, fetch) });
  expect((await tripwire.pay(anIntent())).status).toBe("approved");
  expect(send).toHaveBeenCalledOnce();
});

test.each<[string, Reply, number]>([
  ["x402 v2", v2Quote([offer(0.01), offer(0.03)]), 0.03],
  ["x402 v1", v1Quote([offer(0.02)]), 0.02],
  ["a price above the ceiling", v2Quote([offer(5)]), 0.2],
  ["an unreadable quote", { status: 402, body: "pay up" }, 0.2],
])("the wrapper turns %s into an intent", async (_, quote, amountUsd) => {
  const { paidFetch, tripwire } = await start({ merchant: () => replyOf(quote) });
  const response = await paidFetch(SHOP);
  const { intent } = await tripwire.receipt(response.headers.get("tripwire-receipt")!);
  expect(intent).toMatchObject({ amountUsd, url: SHOP, payee: "searchapi.example", purpose: "GET /search" });
});

test("the wrapper passes on the method, headers and body, and returns every byte", async () => {
  const bytes = Uint8Array.from({ length: 200_000 }, (_, index) => index % 251);
  const { paidFetch, orders } = await start({ outcome: { state: "paid", ...bought(bytes, 201) } });
  const response = await paidFetch(new Request(SHOP, { method: "POST", headers: { "x-team": "a" }, body: '{"n":1}' }));

  expect(orders[0]!.request).toEqual({ url: SHOP, method: "POST", headers: { "x-team": "a" }, body: { n: 1 } });
  expect([response.status, response.headers.get("content-type")]).toEqual([201, "application/x-tides"]);
  expect(Buffer.from(await response.arrayBuffer()).equals(bytes)).toBe(true);
});

test("the wrapper leaves a free reply alone", async () => {
  const { paidFetch, tripwire } = await start({ merchant: () => new Response("free") });
  expect(await (await paidFetch(SHOP)).text()).toBe("free");
  expect((await tripwire.receipts()).receipts).toEqual([]);
});

test.each<[RailOutcome, string, string]>([
  [{ state: "unknown", ...bought("low") }, "payment_unknown", "low"],
  [{ state: "paid", ...bought("", 204) }, "approved", ""],
])("the wrapper hands over what was delivered (%#)", async (outcome, status, text) => {
  const response = await (await start({ outcome })).paidFetch(SHOP);
  expect([response.headers.get("tripwire-status"), await response.text()]).toEqual([status, text]);
});

const redirected = (): Response =>
  Object.defineProperties(replyOf(v2Quote([offer(0.01)])), {
    redirected: { value: true },
    url: { value: "https://other.example/" },
  });

test.each<[string, Scene, RequestInit, number]>([
  ["blocked", { policy: { perPaymentCapUsd: 0.001 } }, {}, 0],
  ["pending", { policy: { ownerMinUsd: 0.001 } }, {}, 0],
  ["unknown", { outcome: { state: "unknown" } }, {}, 1],
  ["undelivered", { outcome: { state: "paid" } }, {}, 1],
  ["unpayable", {}, { method: "POST", body: "a=1" }, 0],
  ["unpayable", {}, { method: "POST", body: '{"id":12345678901234567890}' }, 0],
  ["unpayable", { merchant: redirected }, {}, 0],
])("the wrapper throws a refusal of kind %s (%#)", async (kind, scene, init, sends) => {
  const { paidFetch, send } = await start(scene);
  const refused = paidFetch(SHOP, { ...init, tripwire: { waitSeconds: kind === "pending" ? 0 : 30 } });
  await expect(refused).rejects.toMatchObject({ name: "PaymentRefusal", kind });
  expect(send).toHaveBeenCalledTimes(sends);
});

test("the client loads no server code and no package", async () => {
  const options = { bundle: true, write: false, metafile: true, absWorkingDir: packagePath() } as const;
  const { metafile } = await build({ ...options, entryPoints: ["lib/client/index.ts"] });
  expect(Object.keys(metafile.inputs).filter((file) => !file.startsWith("lib/client/"))).toEqual([]);
});

test("a body that the merchant broke off is not passed off as whole", async () => {
  const { paidFetch } = await start({
    outcome: {
      state: "paid",
      response: {
        ...bought("").response,
        body: (function* () {
          yield Buffer.from("lo");
          throw new Error("cut");
        })(),
      },
    },
  });
  await expect(paidFetch(SHOP)).rejects.toMatchObject({
    kind: "undelivered",
    receipt: { response: { body: "lo", incomplete: true } },
  });
});
