import { z } from "zod";
import { isoTime, isoTimeOrNull } from "@/lib/core/time";
import { type Enrolment, enrolmentOptions, enrolPasskey, invite, roomForPasskey } from "@/lib/identity/enrolment";
import { passkeyOrigin } from "@/lib/identity/passkey-origin";
import { listPasskeys, type Passkey, removePasskey } from "@/lib/identity/passkeys";
import { attestationSchema } from "@/lib/identity/webauthn-schema";
import { strictObject } from "@/lib/core/validation";
import { TripwireError } from "@/lib/core/errors";
import { invitationUrl } from "@/lib/identity/invitations";
import { principalOf } from "@/lib/identity/people";
import { OWNER, type Person, VIEWER } from "@/lib/identity/principal";
import type { Runtime } from "@/lib/runtime/runtime";
import { nameSchema } from "./fields";
import { sessionSchema, signedIn } from "./session";
import { route } from "@/lib/http/route";
import { removeDevicesOf } from "@/lib/alerts/channels";
import { enqueueAlert } from "@/lib/alerts/outbox";

const passkeySchema = z.object({
  id: z.string(),
  name: z.string(),
  origin: z.string(),
  createdAt: z.iso.datetime(),
  lastUsedAt: z.iso.datetime().nullable(),
});

const invitationSchema = z.object({
  invitation: z.string().describe("Good for one passkey, for ten minutes."),
  url: z.string().describe("Opens the invitation on another device."),
});

export type Invitation = z.infer<typeof invitationSchema>;

const invitation = z.string().max(200);
const enrolmentSchema = strictObject({ invitation, name: nameSchema, credential: attestationSchema });

/** The viewer token is shared, and stands for nobody who could hold a passkey. */
function holder({ id }: Person): string {
  if (id === VIEWER.id) throw new TripwireError("forbidden", "The viewer token is read-only, and has no passkeys.");
  return id;
}

/** The first passkey takes only the token or a link, so whoever had one stolen must hear of it. */
function enrol(runtime: Runtime, enrolment: Enrolment): ReturnType<typeof enrolPasskey> {
  return enrolPasskey(runtime, enrolment, async (tx, { id, name, unconfirmed }, replaces) => {
    if (replaces) await removeDevicesOf(runtime, tx, id);
    const added =
      id === OWNER.id
        ? `The passkey "${enrolment.name}" was added. If that was not you, change the owner token and run: tripwire passkeys reset`
        : `${name} added the passkey "${enrolment.name}". If that was not them, remove them on the People page.`;
    const text = unconfirmed ? `${added}\nIt counts toward a quorum once the others have confirmed it.` : added;
    const path = id === OWNER.id && !unconfirmed ? "/passkeys" : "/people";
    const alert = { kind: "passkey_enrolled", text, path } as const;
    return enqueueAlert(runtime, tx, alert, { key: `passkey ${enrolment.credential.id}`, until: tx.now });
  });
}

function describe({ id, name, origin, createdAt, lastUsedAt }: Passkey): z.infer<typeof passkeySchema> {
  return { id, name, origin, createdAt: isoTime(createdAt), lastUsedAt: isoTimeOrNull(lastUsedAt) };
}

export const getPasskeys = route("GET /api/passkeys", {
  summary: "List your passkeys",
  access: "viewer",
  response: z.object({ passkeys: z.array(passkeySchema) }),
  handle: async ({ runtime, caller }) => ({
    passkeys: (await listPasskeys(runtime.db.read, holder(caller))).map(describe),
  }),
});

export const postInvitation = route("POST /api/passkeys/invitations", {
  summary: "Start adding a passkey; needs one that is already enrolled, if any is",
  access: "viewer",
  status: 201,
  response: invitationSchema,
  terms: ({ runtime, caller }) => roomForPasskey(runtime, holder(caller)),
  loosens: { action: "add a passkey" },
  async handle({ runtime, caller, terms, origin }): Promise<Invitation> {
    const invitation = await invite(runtime, caller.id, terms);
    const at = passkeyOrigin(runtime.config, origin());
    const url = caller.id === OWNER.id ? `${at}/passkeys?invitation=${invitation}` : invitationUrl(at, invitation);
    return { invitation, url };
  },
});

export const postEnrolmentOptions = route("POST /api/passkeys/options", {
  summary: "Get the WebAuthn creation options for an invitation",
  access: "viewer",
  loosens: false,
  body: strictObject({ invitation }),
  handle: ({ runtime, caller, body, origin }) =>
    enrolmentOptions(runtime, { ...body, callerId: holder(caller), origin: origin() }),
});

export const postPasskey = route("POST /api/passkeys", {
  summary: "Enrol the passkey made for an invitation",
  access: "viewer",
  status: 201,
  body: enrolmentSchema,
  response: passkeySchema,
  // The invitation is the proof: issuing it took the passkey.
  loosens: false,
  handle: async ({ runtime, caller, body, origin }) =>
    describe((await enrol(runtime, { ...body, callerId: holder(caller), origin: origin() })).passkey),
});

export const postJoinOptions = route("POST /api/join/options", {
  summary: "Get the WebAuthn creation options for an invitation link",
  access: "open",
  loosens: false,
  body: strictObject({ invitation }),
  handle: ({ runtime, body, origin }) => enrolmentOptions(runtime, { ...body, origin: origin() }),
});

export const postJoin = route("POST /api/join", {
  summary: "Enrol the passkey made for an invitation link, and sign in with it",
  access: "open",
  body: enrolmentSchema,
  response: sessionSchema,
  loosens: false,
  async handle({ request: { headers }, runtime, body, origin }) {
    const { passkey, person } = await enrol(runtime, { ...body, origin: origin() });
    return signedIn(runtime, headers, principalOf(person), passkey.id);
  },
});

export const deletePasskey = route("DELETE /api/passkeys/:id", {
  summary: "Remove a passkey of your own; needs a passkey",
  access: "viewer",
  response: z.object({ ok: z.literal(true) }),
  terms: ({ caller }) => holder(caller),
  loosens: { action: "remove a passkey" },
  async handle({ runtime, params, caller }) {
    await removePasskey(runtime, params.id, caller.id);
    return { ok: true };
  },
});
