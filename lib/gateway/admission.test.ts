import { afterAll, expect, test, vi } from "vitest";
import { startMerchant } from "@/e2e/fakes/merchant/server";
import { OWNER_TOKEN, testGateway } from "@/e2e/support/gateway";
import { gate } from "@/e2e/support/ports";
import { MINUTE } from "@/lib/core/time";
import { createAgentKey, recogniseKey, revokeAgentKey } from "@/lib/identity/agent-keys";
import { halt } from "@/lib/safety/halt";
import { firstBytes } from "@/lib/system/streams";
import { type GatewayRequest, relay } from "./relay";

const merchant = await startMerchant();
afterAll(() => merchant.close());

const BODIES = { "no body": undefined, "a short body": "tides", "a long body": "t".repeat(100_000) };

const pathTo = (url: string) => url.replace("https://", "/api/pay/");

async function gatewayWithKeys(limit: number) {
  const env = { TRIPWIRE_RATE_LIMIT_PER_MIN: String(limit) };
  const { runtime, clock, call } = await testGateway({ access: merchant.access, env });
  const issue = (expiresAt?: number) =>
    createAgentKey(runtime, { agentId: "ops-agent", authority: null, expiresAt }, "owner");
  const reached: unknown[] = [];
  const url = merchant.route((request) => (reached.push(request), { status: 200, body: "free" }));
  const statusOf = async ({ key }: { key: string }, body?: string) =>
    (await call(url, { method: body ? "POST" : "GET", body, headers: { "tripwire-key": key } })).status;
  /** With no socket in between, so that calls made together arrive in one turn. */
  async function relayed({ key }: { key: string }, fields: Partial<GatewayRequest> = {}) {
    const request = { method: "GET", path: pathTo(url), body: [], signal: new AbortController().signal, ...fields };
    const reply = await relay(runtime, { ...request, headers: { "tripwire-key": key, ...fields.headers } });
    await firstBytes(reply.body, 10_000);
    return reply.status;
  }
  return { runtime, clock, issue, first: await issue(), second: await issue(), statusOf, relayed, reached };
}

/** A request whose body is held back until `arrive`. */
function upload(text: string) {
  const [begun, sent] = [gate(), gate()];
  async function* body() {
    begun.open();
    await sent.opened;
    yield Buffer.from(text);
  }
  const request = { method: "POST", headers: { "content-length": String(text.length) }, body: body() };
  return { request, begun: begun.opened, arrive: sent.open };
}

test.each(Object.entries(BODIES))("a key that got in is stopped once revoked, with %s", async (_name, body) => {
  const { runtime, first, second, statusOf, reached } = await gatewayWithKeys(2);
  expect(await statusOf(first, body)).toBe(200);
  await revokeAgentKey(runtime, first.id, "owner");
  expect(await Promise.all([statusOf(first, body), statusOf(first, body)])).toEqual([401, 401]);
  expect(reached).toHaveLength(1);
  // Its tries took nothing from its agent's limit.
  expect([await statusOf(second, body), await statusOf(second, body)]).toEqual([200, 429]);
});

test.each(Object.entries(BODIES))("a burst reaches the merchant only up to the limit, with %s", async (_name, body) => {
  const { first, statusOf, reached } = await gatewayWithKeys(5);
  const statuses = await Promise.all(Array.from({ length: 12 }, () => statusOf(first, body)));
  expect(statuses.filter((status) => status !== 429)).toEqual([200, 200, 200, 200, 200]);
  expect(reached).toHaveLength(5);
});

/** Their refusals tell what is a secret here, which hosts are private, and what the limits are. */
const FAULTY: Partial<GatewayRequest>[] = [
  { path: `/api/pay/vendor.example/?guess=${OWNER_TOKEN}` },
  { path: "/api/pay/intranet/" },
  { method: "POST", headers: { "content-length": "40" }, body: [Buffer.from(OWNER_TOKEN)] },
  { headers: { "content-length": String(2 ** 40) } },
  { headers: { "tripwire-mistyped": "1" } },
];

test("a key that was revoked or has expired is told that, and nothing about its request", async () => {
  const { runtime, clock, issue, relayed } = await gatewayWithKeys(0);
  for (const request of FAULTY) {
    const [revoked, expired] = [await issue(), await issue(clock.now() + MINUTE)];
    expect([await relayed(revoked), await relayed(expired)]).toEqual([200, 200]);
    await revokeAgentKey(runtime, revoked.id, "owner");
    clock.advance(MINUTE);
    expect([await relayed(revoked, request), await relayed(expired, request)]).toEqual([401, 401]);
  }
});

test("guesses at a secret are held to the rate limit", async () => {
  const { first, relayed } = await gatewayWithKeys(3);
  const statuses = [];
  for (const request of [...FAULTY.slice(0, 3), ...FAULTY.slice(0, 3)]) statuses.push(await relayed(first, request));
  expect(statuses).toEqual([400, 400, 400, 429, 429, 429]);
});

test("a revoked key's burst costs its agent's other key no request", async () => {
  const { runtime, first, second, relayed } = await gatewayWithKeys(5);
  expect([await relayed(first), await relayed(second)]).toEqual([200, 200]);
  await revokeAgentKey(runtime, first.id, "owner");
  const statuses = await Promise.all([...Array(8).fill(first), ...Array(4).fill(second)].map((key) => relayed(key)));
  expect(statuses).toEqual([...Array(8).fill(401), 200, 200, 200, 429]);
});

test("a revoked key that holds back its body is forgotten all the same", async () => {
  const { runtime, first, relayed } = await gatewayWithKeys(0);
  await relayed(first);
  await revokeAgentKey(runtime, first.id, "owner");
  const { request, arrive } = upload("tides");
  const status = relayed(first, request);
  await vi.waitFor(() => expect(recogniseKey(runtime, first.key)).rejects.toThrow(/revoked/), { interval: 1 });
  arrive();
  expect(await status).toBe(401);
});

test("a revocation or a halt during an upload stops the request", async () => {
  const { runtime, issue, second, relayed, reached } = await gatewayWithKeys(0);
  async function statusAfter(key: { key: string }, text: string, change: () => Promise<unknown>) {
    const { request, begun, arrive } = upload(text);
    const status = relayed(key, request);
    await begun.then(change).then(() => arrive());
    return status;
  }
  for (const text of [BODIES["a short body"], BODIES["a long body"]]) {
    const key = await issue();
    expect(await statusAfter(key, text, () => revokeAgentKey(runtime, key.id, "owner"))).toBe(401);
  }
  expect(await statusAfter(second, "tides", () => halt(runtime, "owner"))).toBe(402);
  expect(reached).toEqual([]);
});

test("requests that share a request key each count, if each reached the merchant", async () => {
  const { first, relayed } = await gatewayWithKeys(4);
  const url = merchant.quoting(9000);
  const send = (key: string) => relayed(first, { path: pathTo(url), headers: { "idempotency-key": key } });
  expect(await Promise.all([send("a"), send("a"), send("a")])).toEqual([402, 402, 402]);
  // This one is answered from the receipt, which is free.
  expect(await send("a")).toBe(402);
  expect([await send("b"), await send("c")]).toEqual([402, 429]);
  expect(merchant.requestsTo(url)).toHaveLength(4);
});
