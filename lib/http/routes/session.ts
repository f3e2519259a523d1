import { z } from "zod";
import { tryToken } from "@/lib/identity/guesses";
import { signInOptions, whoSigned } from "@/lib/approvals/sign-in";
import { toUsd } from "@/lib/core/money/usd";
import { JsonReply } from "@/lib/http/reply";
import { OWNER, type Person, type Principal } from "@/lib/identity/principal";
import { assertionSchema } from "@/lib/identity/webauthn-schema";
import type { Runtime } from "@/lib/runtime/runtime";
import { endSession, startSession } from "@/lib/identity/sessions";
import { TripwireError } from "@/lib/core/errors";
import { strictObject } from "@/lib/core/validation";
import { AUTHORITIES, ROLES } from "@/lib/db/schema/identity";
import { clientAddress, clientNetwork } from "@/lib/http/guards/client-address";
import { identify } from "@/lib/http/guards/identify";
import { route } from "@/lib/http/route";
import { readSessionCookie, sessionCookie } from "@/lib/http/guards/session-cookie";

export const sessionSchema = z.object({
  id: z.string().optional().describe("As the ledger names them."),
  name: z.string().optional(),
  role: z
    .enum([...ROLES, "agent"])
    .nullable()
    .describe("Null when nobody is signed in."),
  limitUsd: z.number().optional().describe("The largest payment that an approver may approve."),
  agentId: z.string().optional(),
  authority: z.enum(AUTHORITIES).optional(),
  authRequired: z.boolean().describe("False in the open demo, where everyone is the owner."),
});

export type Session = z.infer<typeof sessionSchema>;

function describe(caller: Principal): Omit<Session, "authRequired"> {
  if (caller.role === "agent") return caller;
  const { limitMicros, ...person } = caller;
  return { ...person, limitUsd: limitMicros === undefined ? undefined : toUsd(limitMicros) };
}

/** Starts a session in place of any that the browser had, and answers with its cookie. */
export async function signedIn(
  runtime: Runtime,
  headers: Headers,
  person: Person,
  passkeyId?: string,
): Promise<JsonReply> {
  const { config } = runtime;
  const earlier = readSessionCookie(headers);
  if (earlier) await endSession(runtime, earlier);
  const sealed = await startSession(runtime, person, clientAddress(headers, config), passkeyId);
  const session: Session = { ...describe(person), authRequired: true };
  return new JsonReply(runtime, session, { headers: { "set-cookie": sessionCookie(headers, config, sealed) } });
}

export const login = route("POST /api/login", {
  summary: "Sign in with the owner's or the viewer's token",
  access: "open",
  loosens: false,
  body: strictObject({ token: z.string().trim().min(1, "must not be empty") }),
  response: sessionSchema,
  async handle({ request: { headers }, runtime, body }) {
    const { config } = runtime;
    if (!config.ownerToken) return { ...OWNER, authRequired: false } satisfies Session;
    const person = await tryToken(runtime, body.token, { address: clientNetwork(headers, config), entrance: "people" });
    if (!person) {
      throw new TripwireError(
        "unauthorized",
        "That token is not right. Copy TRIPWIRE_OWNER_TOKEN from the server's .env.",
      );
    }
    return signedIn(runtime, headers, person);
  },
});

export const postSignInOptions = route("POST /api/login/options", {
  summary: "Get the WebAuthn request options for signing in with a passkey",
  access: "open",
  loosens: false,
  handle: ({ request: { headers }, runtime, origin }) =>
    signInOptions(runtime, origin(), clientNetwork(headers, runtime.config)),
});

export const postSignInWithPasskey = route("POST /api/login/passkey", {
  summary: "Sign in with a passkey alone",
  access: "open",
  loosens: false,
  body: strictObject({ credential: assertionSchema }),
  response: sessionSchema,
  handle: async ({ request, runtime, body: { credential } }) =>
    signedIn(runtime, request.headers, await whoSigned(runtime, credential), credential.id),
});

export const logout = route("POST /api/logout", {
  summary: "Sign out, ending every copy of this session's cookie",
  access: "open",
  loosens: false,
  response: z.object({ ok: z.literal(true) }),
  async handle({ request: { headers }, runtime, json }) {
    const sealed = readSessionCookie(headers);
    if (sealed) await endSession(runtime, sealed);
    return json({ ok: true }, { headers: { "set-cookie": sessionCookie(headers, runtime.config) } });
  },
});

export const getSession = route("GET /api/session", {
  summary: "See who you are",
  access: "open",
  response: sessionSchema,
  async handle({ request, runtime }): Promise<Session> {
    const caller = await identify(runtime, request.headers, "open");
    return { ...(caller ? describe(caller) : { role: null }), authRequired: runtime.config.ownerToken !== undefined };
  },
});
