import { randomUUID } from "node:crypto";
import { z } from "zod";
import type { AirwallexApi } from "./api";
import { API_VERSION } from "./transport";

/** All of them, because a subscription's list cannot be changed afterwards. */
const EVENTS = [
  ...["in_approval", "approval_recalled", "approval_rejected", "approval_blocked", "scheduled", "overdue"],
  ...["processing", "sent", "paid", "failed", "cancellation_requested", "cancelled"],
]
  .map((name) => `payout.transfer.${name}`)
  .concat(["scheduled", "overdue", "settled", "cancelled"].map((name) => `conversion.${name}`));

/** Both end up in `.env`, so neither may hold a quote or a line break. */
const token = z.string().regex(/^[\w.:=+/-]{1,300}$/);
const subscriptionSchema = z.object({ id: token, url: z.string(), secret: token });

/** It holds the signing secret: never log or print one. */
export type Subscription = z.output<typeof subscriptionSchema>;

export function findSubscription(api: AirwallexApi, id: string): Promise<Subscription | undefined> {
  return api.find(`/webhooks/${encodeURIComponent(id)}`, subscriptionSchema);
}

/** Points the known subscription at `url`, or takes over one already there, or makes one. Safe to run again. */
export async function subscribe(api: AirwallexApi, url: string, knownId?: string): Promise<Subscription> {
  const known = knownId === undefined ? undefined : await findSubscription(api, knownId);
  if (known?.url === url) return known;
  if (known) return api.post(`/webhooks/${known.id}/update`, { url }, subscriptionSchema);
  const existing = (await api.list("/webhooks", {}, subscriptionSchema, "cursor")).find((found) => found.url === url);
  const body = { request_id: randomUUID(), url, version: API_VERSION, events: EVENTS };
  return existing ?? api.post("/webhooks/create", body, subscriptionSchema);
}

export async function unsubscribe(api: AirwallexApi, id: string): Promise<void> {
  const known = await findSubscription(api, id);
  if (known) await api.post(`/webhooks/${known.id}/delete`, undefined, z.unknown());
}
