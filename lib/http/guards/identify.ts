import { findAgent } from "@/lib/identity/agent-keys";
import { actsAs, OWNER, type Principal, type Role } from "@/lib/identity/principal";
import type { Gate } from "@/lib/identity/gate";
import { tryToken } from "@/lib/identity/guesses";
import { findSession } from "@/lib/identity/sessions";
import { TripwireError } from "@/lib/core/errors";
import { clientNetwork, type HeaderSource } from "./client-address";
import { readSessionCookie } from "./session-cookie";

/** Who may call. A role admits the roles above it too. "agent" also admits an owner, and any person when reading. */
export type Access = "open" | "agent" | Role;

const WHO_MAY: Record<Role, string> = {
  viewer: "anyone who is signed in",
  operator: "an operator, an approver or an owner",
  approver: "an approver or an owner",
  owner: "an owner",
};

export function bearerToken(headers: HeaderSource): string | undefined {
  return /^bearer(?:\s+|$)(.*)$/i.exec(headers.get("authorization") ?? "")?.[1];
}

/** An agent's key is tried first and outside the limit, so that a neighbour's wrong guesses never stop its payments. */
async function identifyBearer(gate: Gate, headers: HeaderSource, token: string, access: Access): Promise<Principal> {
  const agent = await findAgent(gate, token);
  if (agent) return agent;
  const entrance = access === "open" || access === "agent" ? "agents" : "people";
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
  if (caller.role !== "agent") requireRole(caller, access === "agent" ? (writes ? "owner" : "viewer") : access);
  return caller;
}

export function requireRole(caller: Pick<Principal, "role">, role: Role): void {
  if (actsAs(caller, role)) return;
  const standing = caller.role === "viewer" ? "This sign-in is read-only." : `You are signed in as an ${caller.role}.`;
  throw new TripwireError("forbidden", `${standing} Only ${WHO_MAY[role]} can do this.`);
}
