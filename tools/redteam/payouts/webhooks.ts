import { once } from "node:events";
import { request } from "node:http";
import type { AddressInfo } from "node:net";
import { onTestFinished } from "vitest";
import { answers } from "@/e2e/fakes/airwallex/faults";
import { attack, tried } from "@/tools/redteam/attack";
import { type PayoutWorld, payoutWorld, unreviewed } from "@/e2e/support/payouts";
import { routeCaller } from "@/e2e/support/routes";
import { setStatus } from "@/lib/adapters/airwallex/simulator/transfers";
import { type Delivery, signDelivery, WEBHOOK_PATH } from "@/lib/adapters/airwallex/webhook";
import { MINUTE } from "@/lib/core/time";
import { bankEvents } from "@/lib/db/schema/payouts";
import { postAirwallexWebhook } from "@/lib/http/routes/payouts/webhook";
import { webhookListener } from "@/lib/http/server/webhook-listener";
import { closeIncident, placeOrder } from "@/lib/payouts/lifecycle";
import { DEBOUNCE_MS } from "@/lib/payouts/agent/waking";
import { readCertificate } from "@/lib/payouts/reconcile/certificate";
import { readHalt } from "@/lib/safety/halt";
import { payByHand, replacements } from "./moves";
import { TRANSFER } from "@/lib/payouts/orders/transfers";

const headersOf = ({ timestamp, signature }: Delivery) => ({ "x-timestamp": timestamp, "x-signature": signature });
const eventsTaken = async ({ payouts }: PayoutWorld) => (await payouts.db.read.select().from(bankEvents)).length;

/** One invoice on its way, and the means to send webhooks about its transfer. */
async function inFlight(env?: Record<string, string>) {
  const world = await payoutWorld({ env });
  const incident = await world.open();
  const ours = world.transfers()[0]!.id;
  function sign(status: string, { id = "evt_1", transferId = ours, secret = world.payouts.webhookSecret! } = {}) {
    const event = { id, name: `payout.transfer.${status.toLowerCase()}`, data: { id: transferId, status } };
    return signDelivery(secret, world.clock.now(), JSON.stringify(event));
  }
  const deliver = (delivery: Delivery, headers = {}) =>
    routeCaller(world.runtime)(postAirwallexWebhook, {
      body: Buffer.from(delivery.body),
      headers: { ...headersOf(delivery), ...headers },
    });
  return { world, incident, ours, sign, deliver };
}

export function webhookAttacks() {
  attack("Forge a webhook, or change a real one", "the signature over time and body", async (hostile) => {
    const { world, sign, deliver } = await inFlight();
    const forged = [sign("CANCELLED", { secret: "guess" }), { ...sign("SENT"), body: sign("CANCELLED").body }];
    for (const delivery of hostile ? forged : [sign("SENT")]) await deliver(delivery);
    return eventsTaken(world);
  });

  attack("Bring the signing key along with the webhook", "using only the subscription's secret", async (hostile) => {
    const { world, sign, deliver } = await inFlight();
    await deliver(sign("CANCELLED", hostile ? { secret: "mine" } : {}), { "client-secret-key": "mine" });
    return eventsTaken(world);
  });

  attack("Replay a captured webhook", "the event's id, and a five-minute window", async (hostile) => {
    const { world, incident, sign, deliver } = await inFlight();
    const [first, captured] = [sign("SENT"), sign("SENT", { id: "evt_2" })];
    await deliver(first);
    await deliver(first);
    world.clock.advance(5 * MINUTE + Number(hostile));
    await deliver(captured);
    return (await world.history(incident)).filter(({ type }) => type === "webhook.received").length - 1;
  });

  attack("Roll PAID back with an old event and a slow read", "dropping older snapshots", async (hostile) => {
    const { world, incident, ours, sign, deliver } = await inFlight();
    await world.move(incident, "SENT");
    const [sent] = world.transfers();
    if (hostile) await world.move(incident, "PAID");
    await world.decision(incident);
    world.inject(`GET /transfers/${ours}`, answers(200, sent));
    await deliver(sign("SENT"));
    return (await world.file(incident)).attempts[0]?.bankStatus === "SENT";
  });

  attack("Claim PAID by webhook, then certify", "asking the bank, not the event", async (hostile) => {
    const { world, incident, sign, deliver } = await inFlight();
    await world.move(incident, hostile ? "SENT" : "PAID");
    await deliver(sign("PAID"));
    const believed = (await world.file(incident)).attempts[0]?.state === "paid";
    world.clock.advance(world.payouts.paidHoldMs);
    await tried(closeIncident(world.payouts, incident));
    return believed || (await readCertificate(world.payouts, incident.incidentId)) !== undefined;
  });

  attack("Free the lock with someone else's transfer", "matching by our own request id", async (hostile) => {
    const { world, incident, ours, sign, deliver } = await inFlight();
    await payByHand(world, incident, "INV-1");
    const transferId = hostile ? world.transfers()[1]!.id : ours;
    setStatus(world.account, transferId, "CANCELLED", { code: "91402", message: "" });
    await deliver(sign("CANCELLED", { transferId }));
    await tried(placeOrder(world.payouts, TRANSFER, await unreviewed(world, incident)));
    return replacements(world) - 1;
  });

  attack("Run up the model's bill with a storm of events", "waking only for a changed decision", async (hostile) => {
    const { world, incident, sign, deliver } = await inFlight({ TRIPWIRE_AGENT_ON_EVENT: "1" });
    if (!hostile) await world.move(incident, "FAILED", "CHANNEL_TIMEOUT");
    await Promise.all(Array.from({ length: hostile ? 100 : 1 }, (_, n) => deliver(sign("FAILED", { id: `evt_${n}` }))));
    await world.settle(DEBOUNCE_MS);
    return (await world.history(incident)).filter(({ type }) => type.startsWith("agent.")).length;
  });

  attack("Reach the API through the webhook tunnel", "a listener with one route", async (hostile) => {
    const { world, sign } = await inFlight();
    const server = webhookListener(world.runtime).listen(0, "127.0.0.1");
    await once(server, "listening");
    onTestFinished(() => void server.close());
    const { port } = server.address() as AddressInfo;
    const detours = ["/api/halt", `${WEBHOOK_PATH}/../../halt`, `${WEBHOOK_PATH}/%2e%2e/%2e%2e/halt`];
    const calls = hostile
      ? [...detours.map((path) => ["POST", path]), ["PUT", WEBHOOK_PATH]]
      : [["POST", WEBHOOK_PATH]];
    const delivery = sign("SENT");
    for (const [method, path] of calls) {
      const sending = request({ host: "127.0.0.1", port, method, path, headers: headersOf(delivery) });
      const [response] = await once(sending.end(delivery.body), "response");
      response.resume();
    }
    return (await eventsTaken(world)) + Number((await readHalt(world.runtime)) !== undefined);
  });
}
