import { findAgent } from "@/lib/identity/agent-keys";
import { OWNER, type Principal } from "@/lib/identity/principal";
import type { Gate } from "@/lib/identity/gate";
import { tryToken } from "@/lib/identity/guesses";
import { findSession } from "@/lib/identity/sessions";
import { TripwireError } from "@/lib/core/errors";
import { clientNetwork, type HeaderSource } from "./client-address";
import { readSessionCookie } from "./session-cookie";

/** Who may call. "agent" also admits the owner, and the viewer when reading; "viewer" also admits the owner. */
export type Access = "open" | "agent" | "viewer" | "owner";

export function bearerToken(headers: HeaderSource): string | undefined {
  return /^bearer(?:\s+|$)(.*)$/i.exec(headers.get("authorization") ?? "")?.[1];
}

/** An agent's key is tried first and outside the limit, so that a neighbour's wrong guesses never stop its payments. */
async function identifyBearer(gate: Gate, headers: HeaderSource, token: string, access: Access): Promise<Principal> {
  const agent = await findAgent(gate, token);
  if (agent) return agent;
  const entrance = access === "owner" || access === "viewer" ? "people" : "agents";
  const caller = await tryToken(gate, token, { address: clientNetwork(headers, gate.config), entrance });
  if (caller) return caller;
  const fix = gate.config.ownerToken ? "Check it for a typing mistake." : "The open demo needs none: leave it out.";
  throw new TripwireError("unauthorized", `The bearer token is not a key that this Tripwire knows. ${fix}`);
}

/** Nobody, when no credential was sent or the session is over. A wrong bearer token throws. */
export async function identify(gate: Gate, headers: HeaderSource, access: Access): Promise<Principal | undefined> {
  const token = bearerToken(headers);
  if (token) return identifyBearer(gate, headers, token, access);
  if (!gate.config.ownerToken) return OWNER;
  const cookie = readSessionCookie(headers);
  return cookie ? findSession(gate, cookie) : undefined;
}

export function admit(caller: Principal | undefined, access: Exclude<Access, "open">, writes: boolean): Principal {
  if (!caller) {
    throw new TripwireError(
      "unauthorized",
      "Sign in, or send an agent key or the owner token as: Authorization: Bearer <key>",
    );
  }
  if (caller.role === "agent" && access !== "agent") {
    throw new TripwireError("forbidden", "An agent key cannot do this. Ask the owner.");
  }
  if (caller.role === "viewer" && (access === "owner" || (access === "agent" && writes))) {
    throw new TripwireError("forbidden", "This sign-in is read-only. Sign in with the owner token to do this.");
  }
  return caller;
}
