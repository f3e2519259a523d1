import { z } from "zod";
import { MINUTE } from "@/lib/core/time";
import { optional, strictObject } from "@/lib/core/validation";
import { bankMoveSchema, simulateBank } from "@/lib/demo/payouts/controls";
import { submitChange } from "@/lib/http/changes/submit";
import { requireCertificate } from "@/lib/http/routes/callers";
import type { Role } from "@/lib/identity/principal";
import { type Route, route } from "@/lib/http/route";
import { deferIncident, escalateIncident } from "@/lib/payouts/incidents/actions";
import type { Assessment } from "@/lib/payouts/decide/assessment";
import { assessIncident, closeIncident, fundReplacement, replacePayment } from "@/lib/payouts/lifecycle";
import { evidenceSchema } from "@/lib/payouts/decide/evidence";
import { readIncident } from "@/lib/payouts/views/incident";
import {
  cancelTransfer,
  enterEvidence,
  releaseAttempt,
  resumeIncident,
  withdrawInvoice,
} from "@/lib/payouts/incidents/owner-actions";
import { approveFunding, reviewFunding, reviewReplacement } from "@/lib/payouts/incidents/reviews";
import { writeOffDifference } from "@/lib/payouts/reconcile/write-off";
import { actionReply } from "@/lib/payouts/views/standing";
import { type PayoutsRuntime, requirePayouts } from "@/lib/runtime/payouts";

const reason = z
  .string()
  .trim()
  .min(1, "must not be empty")
  .max(1000)
  .refine((text) => !/[\0\p{Surrogate}]/u.test(text), "must not hold a NUL or broken Unicode");
const nothing = strictObject({});
const withReason = strictObject({ reason });
const answer = strictObject({ fingerprint: z.string().length(64), reason: optional(z.union([z.literal(""), reason])) });

interface ActionSpec<Body> {
  summary: string;
  body: z.ZodType<Body>;
  loosens: boolean;
  /** An owner, unless given. */
  access?: Role;
}

/** `POST /api/payouts/incidents/:id/NAME`, answered with the incident's new decision. */
function action<Body>(
  name: string,
  { summary, body, loosens, access = "owner" }: ActionSpec<Body>,
  run: (payouts: PayoutsRuntime, id: string, body: Body, actor: string) => Promise<Assessment>,
): Route {
  return route(`POST /api/payouts/incidents/:id/${name}` as "POST /api/payouts/incidents/:id/action", {
    summary,
    access,
    body,
    loosens: loosens && { action: summary },
    handle: async ({ runtime, caller, params: { id }, body }) =>
      actionReply(await run(requirePayouts(runtime), id, body, caller.id)),
  });
}

export const getIncident = route("GET /api/payouts/incidents/:id", {
  summary: "An incident with its decision, attempts and history",
  access: "viewer",
  query: strictObject({ before: z.coerce.number().int().positive().optional() }),
  handle: ({ runtime, params, query }) => readIncident(requirePayouts(runtime), params.id, query.before),
});

export const getCertificate = route("GET /api/payouts/incidents/:id/certificate", {
  summary: "An incident's latest certificate",
  access: "viewer",
  handle: ({ runtime, params }) => requireCertificate(runtime, params.id),
});

export const postReviewReplacement = route("POST /api/payouts/incidents/:id/review-replacement", {
  summary: "Review a replacement before approving it",
  access: "owner",
  loosens: false,
  handle: ({ runtime, params }) => reviewReplacement(requirePayouts(runtime), params.id),
});

export const postReviewFunding = route("POST /api/payouts/incidents/:id/review-funding", {
  summary: "Fetch a quote before approving a conversion",
  access: "owner",
  loosens: false,
  handle: ({ runtime, caller, params }) => reviewFunding(requirePayouts(runtime), params.id, caller.id),
});

export const postApproveReplacement = route("POST /api/payouts/incidents/:id/approve-replacement", {
  summary: "Approve the reviewed replacement. One that needs a quorum waits for it (202)",
  access: "owner",
  body: answer,
  loosens: { action: "Approve the reviewed replacement" },
  handle: ({ runtime, params, body, approval }) =>
    submitChange(runtime, { kind: "replacement", incidentId: params.id, ...body }, approval),
});

export const postApproveFunding = action(
  "approve-funding",
  { summary: "Approve the reviewed conversion", body: answer, loosens: true },
  (payouts, id, body, actor) => approveFunding(payouts, id, { ...body, actor }),
);

export const postAssess = action(
  "assess",
  { summary: "Read the bank and decide again", body: nothing, loosens: false },
  assessIncident,
);

export const postReplace = action(
  "replace",
  { summary: "Replace the payment, if no owner's review is needed", body: nothing, loosens: true },
  (payouts, id, _, actor) => replacePayment(payouts, { incidentId: id, actor }),
);

export const postFund = action(
  "fund",
  { summary: "Book the planned conversion, within the automatic limit", body: nothing, loosens: true },
  (payouts, id, _, actor) => fundReplacement(payouts, { incidentId: id, actor }),
);

export const postClose = action(
  "close",
  { summary: "Reconcile and certify", body: nothing, loosens: false },
  (payouts, id, _, actor) => closeIncident(payouts, { incidentId: id, actor }),
);

export const postEscalate = action(
  "escalate",
  { summary: "Take the incident out of automation", body: withReason, loosens: false, access: "operator" },
  (payouts, id, body, actor) => escalateIncident(payouts, { incidentId: id, actor }, body.reason),
);

export const postDefer = action(
  "defer",
  {
    summary: "Record a decision to wait",
    body: strictObject({
      reason,
      minutes: z.int().min(1).max(10_080, "must be at most 10,080, which is a week").default(60),
    }),
    loosens: false,
  },
  (payouts, id, body, actor) => deferIncident(payouts, { incidentId: id, actor }, body.reason, body.minutes * MINUTE),
);

export const postEvidence = action(
  "evidence",
  {
    summary: "Replace the evidence with the owner's own entry",
    body: strictObject({
      evidence: evidenceSchema,
      reason,
      seen: optional(evidenceSchema).describe("The evidence that was shown. The entry is refused if it has changed."),
    }),
    loosens: true,
  },
  (payouts, id, body, actor) => enterEvidence(payouts, id, body.evidence, body.reason, body.seen, actor),
);

export const postResume = action(
  "resume",
  { summary: "Give an escalated incident back to automation", body: withReason, loosens: true },
  (payouts, id, body, actor) => resumeIncident(payouts, id, body.reason, actor),
);

export const postRelease = action(
  "release",
  { summary: "Release an attempt that the bank never confirmed", body: withReason, loosens: true },
  (payouts, id, body, actor) => releaseAttempt(payouts, id, body.reason, actor),
);

export const postCancel = action(
  "cancel",
  { summary: "Ask the bank to cancel the transfer", body: withReason, loosens: false },
  (payouts, id, body, actor) => cancelTransfer(payouts, id, body.reason, actor),
);

export const postWithdraw = action(
  "withdraw",
  { summary: "End an unpaid invoice and free its allowance", body: withReason, loosens: true },
  (payouts, id, body, actor) => withdrawInvoice(payouts, id, body.reason, actor),
);

export const postWriteOff = action(
  "write-off",
  { summary: "End a paid invoice whose books do not tie, with no certificate", body: withReason, loosens: true },
  (payouts, id, body, actor) => writeOffDifference(payouts, id, body.reason, actor),
);

export const postSimulate = action(
  "simulate",
  { summary: "Move the transfer at the bank (simulator or sandbox only)", body: bankMoveSchema, loosens: false },
  simulateBank,
);
