import { Webhook } from "standardwebhooks";
import { expect, onTestFinished, test } from "vitest";
import { serveOnLoopback } from "@/e2e/fakes/scripted-server";
import { testRuntime } from "@/e2e/support/runtime";
import { HOUR } from "@/lib/core/time";
import { readHead } from "@/lib/ledger/ledger";
import { failingChannels } from "./channels";

const SECRET = `whsec_${Buffer.alloc(32, 7).toString("base64")}`;

async function receiver() {
  const events = new Map<string, { type: string; data: Record<string, unknown> }>();
  const state = { isDown: false, requests: 0 };
  const server = await serveOnLoopback(({ headers, body }) => {
    state.requests++;
    if (state.isDown) return { status: 503 };
    events.set(String(headers["webhook-id"]), new Webhook(SECRET).verify(body, headers));
    return { status: 204 };
  });
  onTestFinished(server.close);
  const env = { NOTIFY_EVENTS_WEBHOOK_URL: server.url, NOTIFY_EVENTS_SECRET: SECRET, TRIPWIRE_LOG_LEVEL: "silent" };
  return { env, state, heard: () => [...events.values()] };
}

test("a payment's events and its alert pass the Standard Webhooks verifier, and the past is left out", async () => {
  const { env, heard } = await receiver();
  const earlier = await testRuntime();
  const old = await earlier.pay({ amountUsd: 0.01 });
  const { pay } = await testRuntime({ env, folder: earlier.folder, ports: { checker: undefined, panel: undefined } });
  const [paid, waiting] = [await pay({ amountUsd: 0.02 }), await pay({ payee: "stranger.example", amountUsd: 4 })];

  expect(heard().map(({ data }) => data)).toContainEqual(expect.objectContaining({ id: paid.id, status: "approved" }));
  expect(heard().filter(({ type }) => type === "alert.needs_owner")).toMatchObject([
    { data: { fields: { id: waiting.id } } },
  ]);
  expect(JSON.stringify(heard())).not.toContain(old.id);
});

test("a receiver that was down misses nothing, and two instances send each event once", async () => {
  const { env, state, heard } = await receiver();
  const first = await testRuntime({ env });
  const second = await testRuntime({ env, folder: first.folder, clock: first.clock });
  const { runtime } = first;
  await first.settle();
  const [before, heardBefore] = [(await readHead(runtime.db.read)).seq, heard().length];
  state.isDown = true;
  for (let cents = 1; cents <= 20; cents++) await first.pay({ amountUsd: cents / 1000 });
  expect(await failingChannels(runtime.db.read, runtime.ports)).toMatchObject([
    { lastError: expect.stringContaining("HTTP 503") },
  ]);

  Object.assign(state, { isDown: false, requests: 0 });
  await Promise.all([first.settle(HOUR), second.settle(HOUR)]);
  const missed = (await readHead(runtime.db.read)).seq - before;
  expect(missed).toBeGreaterThan(32);
  expect([heard().length - heardBefore, state.requests]).toEqual([missed, missed]);
  expect(await failingChannels(runtime.db.read, runtime.ports)).toEqual([]);
});
