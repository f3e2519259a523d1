import { z } from "zod";
import { isoTime } from "@/lib/core/time";
import type { Person } from "@/lib/identity/principal";
import type { Channel } from "./channels";
import { TOPIC_NAMES } from "./topics";

export const channelViewSchema = z.object({
  id: z.string(),
  type: z.enum(["chat", "events", "email", "push"]),
  label: z.string(),
  personId: z.string().optional(),
  personName: z.string().optional(),
  topics: z.array(z.enum(TOPIC_NAMES)).readonly(),
  lastSentAt: z.string().optional(),
  failedAt: z.string().optional(),
  error: z.string().optional().describe("Why its last delivery failed."),
});

export type ChannelView = z.output<typeof channelViewSchema>;

export function mayManage({ id, role }: Person, { personId }: Channel): boolean {
  return role === "owner" || personId === id;
}

/** Without the address, since a push subscription is a secret. */
export function viewOf(channel: Channel): ChannelView {
  const { id, type, label, personId, personName, topics, lastSentAt, lastFailedAt, lastError } = channel;
  return {
    id,
    type,
    label,
    topics,
    ...(personId && { personId, personName }),
    ...(lastSentAt && { lastSentAt: isoTime(lastSentAt) }),
    ...(lastError && lastFailedAt && { error: lastError, failedAt: isoTime(lastFailedAt) }),
  };
}
