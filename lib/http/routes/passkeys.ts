import { z } from "zod";
import { enrolmentOptions, enrolPasskey, invite, roomForPasskey } from "@/lib/identity/enrolment";
import { passkeyOrigin } from "@/lib/identity/passkey-origin";
import { listPasskeys, type Passkey, removePasskey } from "@/lib/identity/passkeys";
import { attestationSchema } from "@/lib/identity/webauthn-schema";
import { isoTime } from "@/lib/core/time";
import { strictObject } from "@/lib/core/validation";
import type { Tx } from "@/lib/db/sql";
import { requestOrigin } from "@/lib/http/guards/client-address";
import { route } from "@/lib/http/route";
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

const invitation = z.base64url().max(100);
const name = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(60, "must be at most 60 characters")
  .regex(/^[^\p{Cc}\p{Surrogate}]*$/u, "must be one line of text");

function describe({ id, name, origin, createdAt, lastUsedAt }: Passkey): z.infer<typeof passkeySchema> {
  return {
    id,
    name,
    origin,
    createdAt: isoTime(createdAt),
    lastUsedAt: lastUsedAt === null ? null : isoTime(lastUsedAt),
  };
}

export const getPasskeys = route(
  {
    method: "GET",
    path: "/api/passkeys",
    summary: "List the enrolled passkeys",
    access: "owner",
    response: z.object({ passkeys: z.array(passkeySchema) }),
  },
  async ({ runtime }) => ({ passkeys: (await listPasskeys(runtime.db.read)).map(describe) }),
);

export const postInvitation = route(
  {
    method: "POST",
    path: "/api/passkeys/invitations",
    summary: "Start adding a passkey; needs one that is already enrolled, if any is",
    access: "owner",
    status: 201,
    response: invitationSchema,
    terms: ({ runtime }) => roomForPasskey(runtime),
    loosens: { action: "add a passkey" },
  },
  async ({ request, runtime, terms }): Promise<Invitation> => {
    const invitation = await invite(runtime, terms);
    const origin = passkeyOrigin(runtime.config, requestOrigin(request.headers, runtime.config));
    return { invitation, url: `${origin}/passkeys?invitation=${invitation}` };
  },
);

export const postEnrolmentOptions = route(
  {
    method: "POST",
    path: "/api/passkeys/options",
    summary: "Get the WebAuthn creation options for an invitation",
    access: "owner",
    loosens: false,
    body: strictObject({ invitation }),
  },
  ({ request, runtime, body }) =>
    enrolmentOptions(runtime, body.invitation, requestOrigin(request.headers, runtime.config)),
);

export const postPasskey = route(
  {
    method: "POST",
    path: "/api/passkeys",
    summary: "Enrol the passkey made for an invitation",
    access: "owner",
    status: 201,
    body: strictObject({ invitation, name, credential: attestationSchema }),
    response: passkeySchema,
    // The invitation is the proof: issuing it took the passkey.
    loosens: false,
  },
  async ({ request, runtime, body }) => {
    const origin = requestOrigin(request.headers, runtime.config);
    // The first passkey takes only the token, so an owner whose token has leaked must hear of it.
    const text = `The passkey "${body.name}" was added. If that was not you, change the owner token and run: tripwire passkeys reset`;
    const alert = { kind: "passkey_enrolled", text, path: "/passkeys" };
    const announce = (tx: Tx): Promise<void> =>
      enqueueAlert(runtime, tx, alert, { key: `passkey ${body.credential.id}`, until: tx.now });
    return describe(await enrolPasskey(runtime, { ...body, origin }, announce));
  },
);

export const deletePasskey = route(
  {
    method: "DELETE",
    path: "/api/passkeys/:id",
    summary: "Remove a passkey; needs a passkey",
    access: "owner",
    response: z.object({ ok: z.literal(true) }),
    loosens: { action: "remove a passkey" },
  },
  async ({ runtime, params, caller }) => {
    await removePasskey(runtime, params.id, caller.id);
    return { ok: true };
  },
);
