import { optional, strictObject } from "@/lib/core/validation";
import { route } from "@/lib/http/route";
import { agentPolicy } from "@/lib/reports/agent-policy";
import { agentPolicySchema } from "@/lib/reports/agent-policy-schema";
import { readState } from "@/lib/reports/state";
import { agentIdSchema } from "@/lib/ladder/intent";
import { agentIdFor } from "./callers";

export const state = route("GET /api/state", {
  summary: "Modes, policy, spend, the newest receipts, calibration, agents and the halt.",
  access: "viewer",
  handle: ({ runtime, caller }) =>
    readState(
      runtime,
      caller.role,
      runtime.config.agentKeys.map(({ agentId }) => agentId),
    ),
});

export const ownPolicy = route("GET /api/agent/policy", {
  summary: "The calling agent's limits, budgets and mandates.",
  access: "agent",
  query: strictObject({ agentId: optional(agentIdSchema) }),
  response: agentPolicySchema,
  // The owner, asking for no agent in particular, sees the limits of one that has no rules of its own.
  handle: ({ runtime, caller, query }) =>
    agentPolicy(runtime, agentIdFor(runtime, caller, query.agentId ?? (runtime.config.ownerToken && caller.role))),
});
