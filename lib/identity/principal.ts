import type { AUTHORITIES } from "@/lib/db/schema/identity";

/** What an agent may do about a payout incident. Without one it may only buy. */
export type Authority = (typeof AUTHORITIES)[number];

export interface Person {
  readonly id: string;
  readonly role: "owner" | "viewer";
}

export interface Agent {
  readonly id: `agent:${string}`;
  readonly role: "agent";
  readonly agentId: string;
  readonly authority?: Authority;
}

/** Whoever is acting, however they proved it. The ledger names them by `id`. */
export type Principal = Person | Agent;

export const OWNER: Person = { id: "owner", role: "owner" };
export const VIEWER: Person = { id: "viewer", role: "viewer" };

export function agentPrincipal(agentId: string, authority?: Authority): Agent {
  return { id: `agent:${agentId}`, role: "agent", agentId, authority };
}
