import { z } from "zod";
import { DAY, isoTimeOrNull } from "@/lib/core/time";
import {
  type AgentKey,
  changeAuthority,
  createAgentKey,
  readAgentKey,
  revokeAgentKey,
  rotateAgentKey,
  widensAuthority,
} from "@/lib/identity/agent-keys";
import { optional, strictObject } from "@/lib/core/validation";
import { AUTHORITIES } from "@/lib/db/schema/identity";
import { route } from "@/lib/http/route";
import { knownAgentIds } from "@/lib/reports/agent-ids";
import { sameAgent } from "@/lib/ladder/agent-id";
import { TripwireError } from "@/lib/core/errors";
import { noteSchema } from "./fields";
import { type AgentSummary, listAgents } from "@/lib/reports/agents";
import { agentIdSchema } from "@/lib/ladder/intent";
import { toUsd } from "@/lib/core/money/usd";
import { pauseAgent, unpauseAgent } from "@/lib/safety/agent-standing";

const authority = z.enum(AUTHORITIES).describe("What the key may do about payout incidents.");
const time = z.iso.datetime().nullable();

const keySchema = z.object({
  id: z.string(),
  agentId: z.string(),
  source: z.enum(["dashboard", "environment"]),
  hint: z.string().nullable(),
  authority: authority.nullable(),
  createdAt: time,
  revokedAt: time,
  expiresAt: time,
});

const issuedKeySchema = keySchema.extend({ key: z.string().describe("Shown this once. Only a hash is kept.") });

export type IssuedKeyReply = z.infer<typeof issuedKeySchema>;

const agentSchema = z.object({
  agentId: z.string(),
  spentTodayUsd: z.number(),
  spentThisMonthUsd: z.number(),
  lastSeenAt: time,
  pausedAt: time,
  pauseReason: z.string().nullable(),
  keys: z.array(keySchema),
});

function describeKey<Key extends AgentKey>(key: Key): z.infer<typeof keySchema> {
  return {
    ...key,
    createdAt: isoTimeOrNull(key.createdAt),
    revokedAt: isoTimeOrNull(key.revokedAt),
    expiresAt: isoTimeOrNull(key.expiresAt),
  };
}

function describeAgent({ todayMicros, monthMicros, ...agent }: AgentSummary): z.infer<typeof agentSchema> {
  return {
    ...agent,
    spentTodayUsd: toUsd(todayMicros),
    spentThisMonthUsd: toUsd(monthMicros),
    lastSeenAt: isoTimeOrNull(agent.lastSeenAt),
    pausedAt: isoTimeOrNull(agent.pausedAt),
    keys: agent.keys.map(describeKey),
  };
}

export const getAgents = route("GET /api/agents", {
  summary: "List agents with their spend, last activity and keys",
  access: "viewer",
  query: strictObject({ cursor: z.string().max(100).optional() }),
  response: z.object({ agents: z.array(agentSchema), nextCursor: z.string().nullable() }),
  async handle({ runtime, query }) {
    const { agents, nextCursor } = await listAgents(runtime, query.cursor);
    return { agents: agents.map(describeAgent), nextCursor };
  },
});

export const postAgentKey = route("POST /api/agent-keys", {
  summary: "Create a key for an agent",
  access: "owner",
  status: 201,
  body: strictObject({
    agentId: agentIdSchema.describe("The agent that the key pays as."),
    authority: optional(authority),
    expiresInDays: optional(z.number().positive().max(3650)).describe("Without it, the key does not expire."),
  }),
  response: issuedKeySchema,
  loosens: { action: "create an agent key" },
  async handle({ runtime, caller, body: { agentId, authority = null, expiresInDays } }) {
    const expiresAt = expiresInDays && runtime.clock.now() + Math.ceil(expiresInDays * DAY);
    return describeKey(await createAgentKey(runtime, { agentId, authority, expiresAt }, caller.id));
  },
});

export const postKeyRotation = route("POST /api/agent-keys/:id/rotate", {
  summary: "Replace a key with a new one; the old one stops at once",
  access: "owner",
  status: 201,
  response: issuedKeySchema,
  terms: ({ runtime, params }) => readAgentKey(runtime, params.id),
  loosens: { action: "rotate an agent key" },
  handle: async ({ runtime, params, caller }) => describeKey(await rotateAgentKey(runtime, params.id, caller.id)),
});

export const patchAgentKey = route("PATCH /api/agent-keys/:id", {
  summary: "Grant or take away a key's payout authority",
  access: "owner",
  body: strictObject({ authority: authority.nullable() }),
  response: keySchema,
  terms: async ({ runtime, params, body }) => ({
    from: (await readAgentKey(runtime, params.id)).authority,
    to: body.authority,
  }),
  loosens: { action: "widen a key's authority", when: ({ terms }) => widensAuthority(terms) },
  handle: async ({ runtime, params, caller, terms }) =>
    describeKey(await changeAuthority(runtime, params.id, terms, caller.id)),
});

export const deleteAgentKey = route("DELETE /api/agent-keys/:id", {
  summary: "Revoke a key at once, on every instance",
  access: "owner",
  loosens: false,
  response: keySchema,
  handle: async ({ runtime, params, caller }) => describeKey(await revokeAgentKey(runtime, params.id, caller.id)),
});

export const postPause = route("POST /api/agents/:id/pause", {
  summary: "Refuse an agent's payments until an owner unpauses it",
  access: "operator",
  body: strictObject({ note: noteSchema }),
  response: z.object({ ok: z.literal(true) }),
  loosens: false,
  async handle({ runtime, params, caller, body }) {
    const agentId = (await knownAgentIds(runtime)).find((known) => sameAgent(known, params.id));
    if (!agentId) throw new TripwireError("not_found", "There is no agent with this id. GET /api/agents lists them.");
    await pauseAgent(runtime, agentId, caller, body.note);
    return { ok: true };
  },
});

export const postUnpause = route("POST /api/agents/:id/unpause", {
  summary: "Let a paused agent pay again",
  access: "owner",
  response: z.object({ ok: z.literal(true) }),
  loosens: { action: "unpause an agent" },
  async handle({ runtime, params, caller }) {
    await unpauseAgent(runtime, params.id, caller.id);
    return { ok: true };
  },
});
