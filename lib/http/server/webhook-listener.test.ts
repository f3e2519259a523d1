import { once } from "node:events";
import type { AddressInfo } from "node:net";
import { expect, onTestFinished, test } from "vitest";
import { payoutWorld } from "@/e2e/support/payouts";
import { routeCaller } from "@/e2e/support/routes";
import { type Delivery, signDelivery, WEBHOOK_PATH } from "@/lib/adapters/airwallex/webhook";
import { postAirwallexWebhook } from "@/lib/http/routes/payouts/webhook";
import { webhookListener } from "./webhook-listener";

const SECRET = "whsec_for_the_listener";
const headersOf = ({ timestamp, signature }: Delivery) => ({ "x-timestamp": timestamp, "x-signature": signature });

async function listening(env: Record<string, string> = {}) {
  const world = await payoutWorld({ env: { AWX_WEBHOOK_SECRET: SECRET, ...env } });
  const server = webhookListener(world.runtime).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close());
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const post = (delivery: Delivery, headers = {}, path = WEBHOOK_PATH) =>
    fetch(origin + path, {
      method: "POST",
      body: Buffer.from(delivery.body),
      headers: { ...headersOf(delivery), ...headers },
    });
  await world.move(await world.open(), "SENT");
  return { ...world, origin, post, genuine: world.payouts.simulator!.takeDeliveries(SECRET)[0]! };
}

test("the listener serves one route, for genuine deliveries of a bounded size", async () => {
  const { origin, post, genuine, clock, runtime } = await listening();
  const selfSigned = signDelivery("my-own-key", clock.now(), Buffer.from(genuine.body).toString());
  expect((await post(selfSigned, { "client-secret-key": "my-own-key" })).status).toBe(401);
  expect((await post(signDelivery(SECRET, clock.now(), " ".repeat(65_537)))).status).toBe(413);
  expect((await fetch(origin + WEBHOOK_PATH)).status).toBe(405);
  for (const path of ["/", "/api/payouts", "/api/demo/reset", `${WEBHOOK_PATH}/x`])
    expect((await post(genuine, {}, path)).status).toBe(404);
  expect(await (await post(genuine)).json()).toEqual({ outcome: "applied" });

  const again = await routeCaller(runtime)(postAirwallexWebhook, {
    body: Buffer.from(genuine.body),
    headers: headersOf(genuine),
  });
  expect(again).toMatchObject({ status: 200, body: { outcome: "duplicate" } });
});

test("with an allowlist, only its senders are heard, on either port", async () => {
  const { post, genuine, runtime } = await listening({ TRIPWIRE_WEBHOOK_SOURCE_IPS: "airwallex-sandbox" });
  const listed = { "cf-connecting-ip": "35.240.211.132" };
  expect((await post(genuine)).status).toBe(403);
  expect((await post(genuine, { "cf-connecting-ip": "203.0.113.9" })).status).toBe(403);
  const direct = { body: Buffer.from(genuine.body), headers: { ...headersOf(genuine), ...listed } };
  expect((await routeCaller(runtime)(postAirwallexWebhook, direct)).status).toBe(403);
  expect((await post(genuine, listed)).status).toBe(200);
});
