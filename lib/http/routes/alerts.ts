import { z } from "zod";
import {
  addChannel,
  type Channel,
  chooseTopics,
  listChannels,
  removeChannel,
  requireChannel,
} from "@/lib/alerts/channels";
import { sendTestAlert } from "@/lib/alerts/delivery";
import { TOPIC_NAMES } from "@/lib/alerts/topics";
import { type ChannelView, channelViewSchema, mayManage, viewOf } from "@/lib/alerts/view";
import { TripwireError } from "@/lib/core/errors";
import { MINUTE } from "@/lib/core/time";
import { strictObject } from "@/lib/core/validation";
import { route } from "@/lib/http/route";
import { type Person, VIEWER } from "@/lib/identity/principal";
import { spendAttempt } from "@/lib/identity/rate-limit";
import type { Runtime } from "@/lib/runtime/runtime";

const topics = z.array(z.enum(TOPIC_NAMES)).min(1, "must name at least one").max(TOPIC_NAMES.length);

const keyOf = (bytes: number): z.ZodType<string> =>
  z.string().refine((key) => Buffer.from(key, "base64url").length === bytes, `must be ${bytes} bytes in base64url`);

const newChannel = z.discriminatedUnion("type", [
  strictObject({
    type: z.literal("email"),
    address: z.string().trim().max(254).pipe(z.email("must be an email address")),
    topics,
  }),
  strictObject({
    type: z.literal("push"),
    label: z.string().trim().min(1).max(60),
    address: z.object({
      endpoint: z.url({ protocol: /^https$/, error: "must be an https address" }).max(2048),
      keys: z.object({ p256dh: keyOf(65), auth: keyOf(16) }),
    }),
    topics,
  }),
]);

async function managed({ db, ports }: Runtime, caller: Person, id: string): Promise<Channel> {
  const channel = await requireChannel(db.read, ports, id);
  if (mayManage(caller, channel)) return channel;
  throw new TripwireError("forbidden", "That alert channel is not yours. Ask an owner.");
}

async function personal(runtime: Runtime, caller: Person, id: string): Promise<string> {
  if ((await managed(runtime, caller, id)).personId) return id;
  throw new TripwireError("wrong_state", "The webhooks are set in .env. Change them there, and restart.");
}

async function shown({ db, ports }: Runtime, id: string): Promise<ChannelView> {
  return viewOf(await requireChannel(db.read, ports, id));
}

export const getChannels = route("GET /api/alert-channels", {
  summary: "Your alert channels, with each one's last delivery. An owner sees everyone's.",
  access: "viewer",
  response: z.object({ channels: z.array(channelViewSchema) }),
  handle: async ({ runtime: { db, ports }, caller }) => ({
    channels: (await listChannels(db.read, ports)).filter((channel) => mayManage(caller, channel)).map(viewOf),
  }),
});

export const postChannel = route("POST /api/alert-channels", {
  summary: "Get alerts by email, or as notifications on a device.",
  access: "viewer",
  body: newChannel,
  status: 201,
  response: channelViewSchema,
  // A channel would outlast the token that made it.
  loosens: { action: "send alerts to a new address" },
  terms({ runtime: { ports, config }, caller, body }) {
    if (config.publicDemo) throw new TripwireError("forbidden", "A public demo sends no alerts.");
    if (caller.id === VIEWER.id)
      throw new TripwireError("forbidden", "A shared sign-in has no alerts. Ask an owner to invite you.");
    if (body.type === "email" && !ports.mailer) {
      throw new TripwireError("wrong_state", "No mail server is set up. Set NOTIFY_SMTP_URL and NOTIFY_MAIL_FROM.");
    }
  },
  handle: async ({ runtime, caller, body }) =>
    shown(
      runtime,
      await addChannel(runtime, caller.id, body.type === "email" ? { ...body, label: body.address } : body),
    ),
});

export const patchChannel = route("PATCH /api/alert-channels/:id", {
  summary: "Choose what a channel is sent.",
  access: "viewer",
  body: strictObject({ topics }),
  response: channelViewSchema,
  loosens: { action: "change which alerts are sent" },
  terms: ({ runtime, caller, params }) => personal(runtime, caller, params.id),
  async handle({ runtime, caller, body, terms: id }) {
    await chooseTopics(runtime, id, body.topics, caller.id);
    return shown(runtime, id);
  },
});

export const deleteChannel = route("DELETE /api/alert-channels/:id", {
  summary: "Stop a channel's alerts.",
  access: "viewer",
  loosens: { action: "stop alerts" },
  terms: ({ runtime, caller, params }) => personal(runtime, caller, params.id),
  handle: ({ runtime, caller, terms: id }) => removeChannel(runtime, id, caller.id),
});

export const postTest = route("POST /api/alert-channels/:id/test", {
  summary: "Send a test alert. The reply's `error` says why it was not taken.",
  access: "viewer",
  response: channelViewSchema,
  loosens: false,
  async handle({ runtime, caller, params }) {
    const channel = await managed(runtime, caller, params.id);
    const tests = { key: `test alerts ${caller.id}`, limit: 10, windowMs: MINUTE, what: "test alerts" };
    await runtime.db.write((tx) => spendAttempt(tx, tests));
    await sendTestAlert(runtime, channel);
    return shown(runtime, params.id);
  },
});
