import { z } from "zod";
import { strictObject } from "@/lib/core/validation";
import { route } from "@/lib/http/route";
import { agentsLike, knownAgentIds } from "@/lib/reports/agent-ids";
import { listPayees } from "@/lib/reports/payees";

const MOST_AGENTS = 50;

/** It serves the dashboard's own fields, and is no part of the API. */
export const GET = route("GET /suggestions", {
  summary: "Agents or payees that hold what was typed, each with its label",
  access: "viewer",
  query: strictObject({ of: z.enum(["agents", "payees"]), q: z.string().trim().toLowerCase().max(200).default("") }),
  async handle({ runtime, query: { of, q } }) {
    if (of === "payees") {
      const { payees } = await listPayees(runtime, { q });
      return Object.fromEntries(payees.map(({ payee, name = "" }) => [payee.id, name]));
    }
    const agents = agentsLike(q, await knownAgentIds(runtime));
    return Object.fromEntries(agents.slice(0, MOST_AGENTS).map((agent) => [agent, ""]));
  },
});
