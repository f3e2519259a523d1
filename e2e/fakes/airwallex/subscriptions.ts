import { randomUUID } from "node:crypto";
import { z } from "zod";
import { readBody, Refusal } from "@/lib/adapters/airwallex/simulator/account";
import type { Endpoints } from "@/lib/adapters/airwallex/simulator/simulator";

const subscriptionSchema = z.object({ url: z.url(), version: z.string(), events: z.array(z.string()).min(1) });

/** The demo's bank hands its events straight over, so only the fake has webhook subscriptions. */
export const SUBSCRIPTION_ENDPOINTS: Endpoints = {
  "GET /webhooks": (account, { query }) => account.page(account.books.list("subscription"), query),
  "GET /webhooks/:id": (account, { id }) => account.find("subscription", id),

  "POST /webhooks/create"({ books }, { body }) {
    const asked = readBody(subscriptionSchema, body);
    if (books.list("subscription").some(({ url }) => url === asked.url)) throw new Refusal(409, "already_exists");
    const subscription = { ...asked, id: `wh_${randomUUID()}`, secret: `whsec_${randomUUID()}` };
    books.put("subscription", subscription.id, subscription);
    return subscription;
  },

  "POST /webhooks/:id/update"(account, { id, body }) {
    const subscription = {
      ...account.find("subscription", id),
      ...readBody(subscriptionSchema.pick({ url: true }), body),
    };
    account.books.put("subscription", id, subscription);
    return subscription;
  },

  "POST /webhooks/:id/delete"(account, { id }) {
    account.books.remove("subscription", account.find("subscription", id).id);
    return { id, deleted: true };
  },
};
