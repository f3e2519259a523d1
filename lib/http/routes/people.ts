import { z } from "zod";
import { shortfalls } from "@/lib/approvals/quorum";
import { TripwireError } from "@/lib/core/errors";
import { positiveUsdSchema } from "@/lib/core/money/schema";
import { usd } from "@/lib/core/money/usd";
import { optional, strictObject } from "@/lib/core/validation";
import { ROLES } from "@/lib/db/schema/identity";
import { describePerson, personSchema } from "@/lib/http/changes/person";
import { submitChange } from "@/lib/http/changes/submit";
import { route } from "@/lib/http/route";
import { listKeyMakers, revokeWithin } from "@/lib/identity/agent-keys";
import { invitationUrl } from "@/lib/identity/invitations";
import { passkeyOrigin } from "@/lib/identity/passkey-origin";
import { addPerson, checkPost, inviteAgain, listMembers, removePerson, requireMember } from "@/lib/identity/team";
import { withdrawLapsedAnswers } from "@/lib/payments/phases/quorum";
import { nameSchema, noteSchema } from "./fields";

const role = z.enum(ROLES);
const limitUsd = positiveUsdSchema.describe("The largest payment that an approver may approve.");

const invitedSchema = z.object({
  id: z.string(),
  inviteUrl: z.string().describe("Shown this once. It works once, for three days."),
});

export type Invited = z.infer<typeof invitedSchema>;

const removedSchema = z.object({
  ok: z.literal(true),
  agentKeys: z
    .array(z.object({ id: z.string(), agentId: z.string(), revoked: z.boolean() }))
    .describe("The keys that they made, and so have seen. Rotate any that is not revoked."),
});

export type Removed = z.infer<typeof removedSchema>;

export const getPeople = route("GET /api/people", {
  summary: "List the people, and any quorum that too few of them exist to meet",
  access: "viewer",
  response: z.object({ people: z.array(personSchema), shortfalls: z.array(z.string()) }),
  async handle({ runtime }) {
    const { read } = runtime.db;
    const [members, { policy }] = await Promise.all([listMembers(runtime, read), runtime.rules.read(read)]);
    return { people: members.map(describePerson), shortfalls: await shortfalls(read, policy.approvals) };
  },
});

export const postPerson = route("POST /api/people", {
  summary: "Invite a person. Under a quorum, an approver or owner only reads until that quorum has confirmed them",
  access: "owner",
  status: 201,
  body: strictObject({ name: nameSchema, role, limitUsd: optional(limitUsd) }),
  response: invitedSchema,
  async terms({ runtime, body: { limitUsd: limit, ...named } }) {
    const post = { ...named, limitMicros: limit === undefined ? null : usd(limit) };
    await checkPost(runtime, runtime.db.read, post);
    return post;
  },
  loosens: { action: "invite a person" },
  async handle({ runtime, caller, terms, origin }): Promise<Invited> {
    const { id, invitation } = await addPerson(runtime, terms, caller.id);
    return { id, inviteUrl: invitationUrl(passkeyOrigin(runtime.config, origin()), invitation) };
  },
});

export const patchPerson = route("PATCH /api/people/:id", {
  summary: "Change a person's name, role or limit. Under a quorum, letting them approve more waits for it (202)",
  access: "owner",
  body: strictObject({ name: optional(nameSchema), role: optional(role), limitUsd: limitUsd.nullable().optional() }),
  response: personSchema,
  async terms({ runtime, params, body }) {
    const member = await requireMember(runtime, runtime.db.read, params.id);
    const { name = member.name, role = member.role, limitUsd: limit } = body;
    const kept = role === "approver" ? member.limitMicros : null;
    const post = { name, role, limitMicros: limit === undefined ? kept : limit && usd(limit) };
    await checkPost(runtime, runtime.db.read, post, member.id);
    return { member, post };
  },
  loosens: { action: "change a person" },
  handle: ({ runtime, terms, approval }) => submitChange(runtime, { kind: "post", ...terms }, approval),
});

export const deletePerson = route("DELETE /api/people/:id", {
  summary: "Remove a person, ending their sessions, passkeys, invitations and open answers at once",
  access: "owner",
  body: strictObject({
    revokeKeys: optional(z.boolean()).describe("Also revoke the agent keys that they made, which stops those agents."),
  }),
  response: removedSchema,
  async terms({ runtime, params }) {
    await requireMember(runtime, runtime.db.read, params.id);
    await checkPost(runtime, runtime.db.read, undefined, params.id);
  },
  // It needs no quorum, since it lowers none. But a stolen token must not be able to clear out the other owners.
  loosens: { action: "remove a person" },
  handle: ({ runtime, caller, params, body: { revokeKeys = false } }) =>
    runtime.db.write(async (tx): Promise<Removed> => {
      await removePerson(runtime, tx, params.id, caller.id);
      await withdrawLapsedAnswers({ engine: runtime, tx }, caller.id);
      const made = (await listKeyMakers(tx.sql, tx.now)).filter(({ madeBy }) => madeBy === params.id);
      if (revokeKeys) for (const { id } of made) await revokeWithin(runtime, tx, id, caller.id);
      return { ok: true, agentKeys: made.map(({ id, agentId }) => ({ id, agentId, revoked: revokeKeys })) };
    }),
});

export const postNewInvitation = route("POST /api/people/:id/invitation", {
  summary: "Make a new link for a person. The passkey enrolled with it replaces all that they have",
  access: "owner",
  status: 201,
  response: invitedSchema,
  loosens: { action: "invite a person again" },
  handle: async ({ runtime, caller, params: { id }, origin }): Promise<Invited> => ({
    id,
    inviteUrl: invitationUrl(passkeyOrigin(runtime.config, origin()), await inviteAgain(runtime, id, caller.id)),
  }),
});

export const postConfirmation = route("POST /api/people/:id/confirm", {
  summary: "Vouch that a person's passkey is theirs. It waits (202) until the quorum has",
  access: "approver",
  body: strictObject({
    checkCode: z.string().trim().toUpperCase().max(20).describe("As they read it out to you."),
    note: noteSchema,
  }),
  response: personSchema,
  async terms({ runtime, params, body }) {
    const member = await requireMember(runtime, runtime.db.read, params.id);
    if (member.checkCode === body.checkCode) return member;
    const advice = "If they read it out rightly, someone else used their link: remove them and invite them again.";
    throw new TripwireError("stale", `That is not the check code of ${member.name}'s passkey. ${advice}`);
  },
  loosens: { action: "confirm a person" },
  handle: ({ runtime, body, terms: member, approval }) =>
    submitChange(runtime, { kind: "confirmation", member }, approval, body.note),
});
