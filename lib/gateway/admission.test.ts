import { afterAll, expect, test } from "vitest";
import { startMerchant } from "@/e2e/fakes/merchant/server";
import { testGateway } from "@/e2e/support/gateway";
import { createAgentKey, revokeAgentKey } from "@/lib/identity/agent-keys";

const merchant = await startMerchant();
afterAll(() => merchant.close());

const BODIES = { "no body": undefined, "a short body": "tides", "a long body": "t".repeat(100_000) };

async function gatewayWithKeys(limit: number) {
  const env = { TRIPWIRE_RATE_LIMIT_PER_MIN: String(limit) };
  const { runtime, call } = await testGateway({ access: merchant.access, env });
  const issue = () => createAgentKey(runtime, { agentId: "ops-agent", authority: null }, "owner");
  const reached: unknown[] = [];
  const url = merchant.route((request) => (reached.push(request), { status: 200, body: "free" }));
  const statusOf = async ({ key }: { key: string }, body?: string) =>
    (await call(url, { method: body ? "POST" : "GET", body, headers: { "tripwire-key": key } })).status;
  return { runtime, first: await issue(), second: await issue(), statusOf, reached };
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
