import { readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, onTestFinished, test, vi } from "vitest";
import { startFakeAirwallex } from "@/e2e/fakes/airwallex/server";
import { fakeCloudflared } from "@/e2e/fakes/cloudflared";
import { freePort } from "@/e2e/support/free-port";
import { testRuntime } from "@/e2e/support/runtime";
import { scratchFolder } from "@/e2e/support/store";
import { signDelivery } from "@/lib/adapters/airwallex/webhook";
import { keepTunnel } from "./tunnel";

const eventually = (check: () => unknown) => vi.waitFor(check, { timeout: 30_000 });

async function setUp(isInstalled = true) {
  const folder = scratchFolder();
  const bank = await startFakeAirwallex(join(folder, "bank"));
  onTestFinished(bank.close);
  const port = await freePort();
  const access = {
    TRIPWIRE_OWNER_TOKEN: "owner-token-for-payouts-0123456789",
    TRIPWIRE_AGENT_KEYS: "ops:agent-key-for-payouts-0123456789",
  };
  const cloudflared = fakeCloudflared(folder);
  const PATH = isInstalled ? cloudflared.folder : folder;
  const world = await testRuntime({
    folder,
    policy: {},
    env: { ...bank.env, ...access, PATH, TRIPWIRE_WEBHOOK_PORT: port },
  });
  const subscriptions = () => bank.simulator.account.books.list("subscription");
  return { ...world, cloudflared, subscriptions, listener: `http://127.0.0.1:${port}` };
}

test("it exposes only the listener, follows a new address, and ends with the runtime", async () => {
  const { runtime, clock, folder, cloudflared, subscriptions, listener } = await setUp();
  await keepTunnel(runtime);
  const { pid, args, env } = cloudflared.calls()[0]!;
  const { id, secret, url } = subscriptions()[0]!;
  expect([args.at(-1), url]).toEqual([listener, `https://fake-${pid}.trycloudflare.com/api/webhooks/airwallex`]);
  expect(env).not.toContain("AWX_API_KEY");
  expect(readFileSync(join(folder, ".env"), "utf8")).toContain(`AWX_WEBHOOK_SECRET=${secret}`);

  const { timestamp, signature, body } = signDelivery(secret, clock.now(), '{"id":"evt_1","name":"ping","data":{}}');
  const delivery = {
    method: "POST",
    headers: { "x-timestamp": timestamp, "x-signature": signature },
    body: Buffer.from(body),
  };
  expect((await fetch(`${listener}/api/webhooks/airwallex`, delivery)).status).toBe(200);
  expect((await fetch(`${listener}/api/health`)).status).toBe(404);

  process.kill(pid);
  await eventually(() =>
    expect(subscriptions()).toMatchObject([
      { id, url: expect.stringContaining(`fake-${cloudflared.calls()[1]!.pid}.`) },
    ]),
  );
  await runtime.close();
  await eventually(() => expect(() => process.kill(cloudflared.calls()[1]!.pid, 0)).toThrow());
});

test.each([
  ["cannot connect", /Failed to dial/],
  ["is missing", /not installed/],
])("nothing is subscribed when cloudflared %s", async (fault, message) => {
  const { runtime, cloudflared, subscriptions } = await setUp(fault !== "is missing");
  cloudflared.blockEdge();
  await expect(keepTunnel(runtime)).rejects.toThrow(message);
  expect(subscriptions()).toEqual([]);
});
