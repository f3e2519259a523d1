import { z } from "zod";
import { tryToken } from "@/lib/identity/guesses";
import { OWNER } from "@/lib/identity/principal";
import { endSession, startSession } from "@/lib/identity/sessions";
import { TripwireError } from "@/lib/core/errors";
import { strictObject } from "@/lib/core/validation";
import { AUTHORITIES, ROLES } from "@/lib/db/schema/identity";
import { clientAddress, clientNetwork } from "@/lib/http/guards/client-address";
import { identify } from "@/lib/http/guards/identify";
import { route } from "@/lib/http/route";
import { readSessionCookie, sessionCookie } from "@/lib/http/guards/session-cookie";

const sessionSchema = z.object({
  id: z.string().optional().describe("As the ledger names them."),
  name: z.string().optional(),
  role: z
    .enum([...ROLES, "agent"])
    .nullable()
    .describe("Null when nobody is signed in."),
  agentId: z.string().optional(),
  authority: z.enum(AUTHORITIES).optional(),
  authRequired: z.boolean().describe("False in the open demo, where everyone is the owner."),
});

export type Session = z.infer<typeof sessionSchema>;

export const login = route(
  {
    method: "POST",
    path: "/api/login",
    summary: "Sign in with the owner's or the viewer's token",
    access: "open",
    loosens: false,
    body: strictObject({ token: z.string().trim().min(1, "must not be empty") }),
    response: sessionSchema,
  },
  async ({ request: { headers }, runtime, body, json }) => {
    const { config } = runtime;
    if (!config.ownerToken) return { ...OWNER, authRequired: false } satisfies Session;
    const person = await tryToken(runtime, body.token, { address: clientNetwork(headers, config), entrance: "people" });
    if (!person) {
      throw new TripwireError(
        "unauthorized",
        "That token is not right. Copy TRIPWIRE_OWNER_TOKEN from the server's .env.",
      );
    }
    const earlier = readSessionCookie(headers);
    if (earlier) await endSession(runtime, earlier);
    const cookie = sessionCookie(headers, config, await startSession(runtime, person, clientAddress(headers, config)));
    return json({ ...person, authRequired: true } satisfies Session, { headers: { "set-cookie": cookie } });
  },
);

export const logout = route(
  {
    method: "POST",
    path: "/api/logout",
    summary: "Sign out, ending every copy of this session's cookie",
    access: "open",
    loosens: false,
    response: z.object({ ok: z.literal(true) }),
  },
  async ({ request: { headers }, runtime, json }) => {
    const sealed = readSessionCookie(headers);
    if (sealed) await endSession(runtime, sealed);
    return json({ ok: true }, { headers: { "set-cookie": sessionCookie(headers, runtime.config) } });
  },
);

export const getSession = route(
  { method: "GET", path: "/api/session", summary: "See who you are", access: "open", response: sessionSchema },
  async ({ request, runtime }): Promise<Session> => {
    const caller = await identify(runtime, request.headers, "open");
    return { ...(caller ?? { role: null }), authRequired: runtime.config.ownerToken !== undefined };
  },
);
