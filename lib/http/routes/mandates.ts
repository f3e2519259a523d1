import { strictObject } from "@/lib/core/validation";
import { route } from "@/lib/http/route";
import { issueMandate, mandateRequestSchema, mandateTerms, revokeMandate } from "@/lib/policy/mandates";
import { describeMandate, listMandates, mandateSchema } from "@/lib/reports/mandates";
import { z } from "zod";

export const getMandates = route("GET /api/mandates", {
  summary: "List mandates with what is spent of each",
  access: "viewer",
  query: strictObject({ state: z.enum(["active", "ended"]).optional(), cursor: z.string().max(100).optional() }),
  response: z.object({ mandates: z.array(mandateSchema), nextCursor: z.string().nullable() }),
  handle: ({ runtime: { db, clock }, query }) => listMandates(db.read, clock.now(), query),
});

export const postMandate = route("POST /api/mandates", {
  summary: "Give an agent a task in your own words, with a total and an expiry",
  access: "owner",
  status: 201,
  body: mandateRequestSchema,
  response: mandateSchema,
  terms: ({ runtime, body }) => mandateTerms(body, runtime.privateHosts, runtime.clock.now()),
  loosens: { action: "mandate.issue" },
  handle: async ({ runtime, caller, terms }) =>
    describeMandate(runtime.db.read, await issueMandate(runtime, terms, caller.id), runtime.clock.now()),
});

export const deleteMandate = route("DELETE /api/mandates/:id", {
  summary: "Revoke a mandate",
  access: "owner",
  loosens: false,
  response: mandateSchema,
  handle: async ({ runtime, caller, params }) =>
    describeMandate(runtime.db.read, await revokeMandate(runtime, params.id, caller.id), runtime.clock.now()),
});
