import type { AUTHORITIES } from "@/lib/db/schema/identity";

/** What an agent may do about a payout incident. Without one it may only buy. */
export type Authority = (typeof AUTHORITIES)[number];

export type Person = { role: "owner" } | { role: "viewer" };
export type AgentCaller = { role: "agent"; agentId: string; authority?: Authority };
export type Caller = Person | AgentCaller;

/** The caller as the ledger names it. */
export function actorOf(caller: Caller): string {
  return caller.role === "agent" ? `agent:${caller.agentId}` : caller.role;
}
