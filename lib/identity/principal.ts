import type { Micros } from "@/lib/core/money/usd";
import { type AUTHORITIES, ROLES } from "@/lib/db/schema/identity";

/** What an agent may do about a payout incident. Without one it may only buy. */
export type Authority = (typeof AUTHORITIES)[number];

export type Role = (typeof ROLES)[number];

export interface Person {
  readonly id: string;
  readonly name: string;
  readonly role: Role;
  /** The largest payment that they may approve, if there is one. */
  readonly limitMicros?: Micros;
}

export interface Agent {
  readonly id: `agent:${string}`;
  readonly role: "agent";
  readonly agentId: string;
  readonly authority?: Authority;
}

/** Whoever is acting, however they proved it. The ledger names them by `id`. */
export type Principal = Person | Agent;

/** The first owner, whom the owner token signs in. They may since have been renamed, given another role or removed. */
export const OWNER: Person = { id: "owner", name: "Owner", role: "owner" };
/** Whoever holds the viewer token. */
export const VIEWER: Person = { id: "viewer", name: "Viewer", role: "viewer" };

/** Whether this is a person with that role, or one above it. */
export function actsAs(caller: Pick<Principal, "role"> | undefined, role: Role): boolean {
  return caller !== undefined && caller.role !== "agent" && ROLES.indexOf(caller.role) >= ROLES.indexOf(role);
}

export function agentPrincipal(agentId: string, authority?: Authority): Agent {
  return { id: `agent:${agentId}`, role: "agent", agentId, authority };
}
