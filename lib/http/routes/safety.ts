import { z } from "zod";
import { isoTime } from "@/lib/core/time";
import { optional, strictObject } from "@/lib/core/validation";
import { route } from "@/lib/http/route";
import { verifyLedger } from "@/lib/reports/verify";
import { halt, readHalt, resume } from "@/lib/safety/halt";

const reasonSchema = strictObject({ reason: optional(z.string().max(500)) });

export const haltAll = route("POST /api/halt", {
  summary: "Stop every payment, transfer and paid check.",
  access: "operator",
  loosens: false,
  body: reasonSchema,
  async handle({ runtime, caller, body }) {
    await halt(runtime, caller.id, body.reason);
    const now = await readHalt(runtime);
    return { ok: true, halt: now && { reason: now.reason, by: now.by, at: isoTime(now.at) } };
  },
});

export const resumeAll = route("POST /api/resume", {
  summary: "Lift the halt. Parked payments are judged again.",
  access: "owner",
  body: reasonSchema,
  terms: ({ runtime }) => readHalt(runtime),
  loosens: { action: "resume payments", when: ({ terms: standing }) => Boolean(standing) },
  async handle({ runtime, caller, body, terms: standing }) {
    if (standing) await resume(runtime, caller.id, body.reason);
    return { ok: true, halt: null };
  },
});

export const verify = route("GET /api/ledger/verify", {
  summary: "Check the ledger's chain, and every sealed row against it.",
  access: "viewer",
  response: z.object({
    ok: z.boolean(),
    events: z.number(),
    brokenAt: z.number().optional(),
    problem: z.string().optional(),
  }),
  handle: ({ runtime }) => verifyLedger(runtime),
});
