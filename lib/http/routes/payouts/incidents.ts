import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { MINUTE } from "@/lib/core/time";
import { optional, strictObject } from "@/lib/core/validation";
import { bankMoveSchema, simulateBank } from "@/lib/demo/payouts/controls";
import { type Route, route } from "@/lib/http/route";
import { deferIncident, escalateIncident } from "@/lib/payouts/incidents/actions";
import { type Assessment } from "@/lib/payouts/decide/assessment";
import { assessIncident, closeIncident, fundReplacement, replacePayment } from "@/lib/payouts/lifecycle";
import { readCertificate } from "@/lib/payouts/reconcile/certificate";
import { evidenceSchema } from "@/lib/payouts/decide/evidence";
import { readIncident } from "@/lib/payouts/views/incident";
import {
  cancelTransfer,
  enterEvidence,
  releaseAttempt,
  resumeIncident,
  withdrawInvoice,
} from "@/lib/payouts/incidents/owner-actions";
import { approveFunding, approveReplacement, reviewFunding, reviewReplacement } from "@/lib/payouts/incidents/reviews";
import { writeOffDifference } from "@/lib/payouts/reconcile/write-off";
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

const asOwner = (incidentId: string): { incidentId: string; actor: string } => ({ incidentId, actor: "owner" });

interface ActionSpec<Body> {
  summary: string;
  body: z.ZodType<Body>;
  loosens: boolean;
}

/** `POST /api/payouts/incidents/:id/NAME`, answered with the incident's new decision. */
function action<Body>(
  name: string,
  { summary, body, loosens }: ActionSpec<Body>,
  run: (payouts: PayoutsRuntime, id: string, body: Body) => Promise<Assessment>,
): Route {
  const path = `/api/payouts/incidents/:id/${name}` as "/api/payouts/incidents/:id/action";
  const spec = { method: "POST", path, summary, access: "owner", body } as const;
  return route({ ...spec, loosens: loosens && { action: summary } }, async ({ runtime, params: { id }, body }) => {
    const { facts, decision } = await run(requirePayouts(runtime), id, body);
    return { id, state: facts.incident.state, decision };
  });
}

export const getIncident = route(
  {
    method: "GET",
    path: "/api/payouts/incidents/:id",
    summary: "An incident with its decision, attempts and history",
    access: "viewer",
    query: strictObject({ before: z.coerce.number().int().positive().optional() }),
  },
  ({ runtime, params, query }) => readIncident(requirePayouts(runtime), params.id, query.before),
);

export const getCertificate = route(
  {
    method: "GET",
    path: "/api/payouts/incidents/:id/certificate",
    summary: "An incident's latest certificate",
    access: "viewer",
  },
  async ({ runtime, params }) => {
    const certificate = await readCertificate(requirePayouts(runtime), params.id);
    if (!certificate) throw new TripwireError("not_found", "This incident has no certificate. Close it to get one.");
    return certificate;
  },
);

export const postReviewReplacement = route(
  {
    method: "POST",
    path: "/api/payouts/incidents/:id/review-replacement",
    summary: "Review a replacement before approving it",
    access: "owner",
    loosens: false,
  },
  ({ runtime, params }) => reviewReplacement(requirePayouts(runtime), params.id),
);

export const postReviewFunding = route(
  {
    method: "POST",
    path: "/api/payouts/incidents/:id/review-funding",
    summary: "Fetch a quote before approving a conversion",
    access: "owner",
    loosens: false,
  },
  ({ runtime, params }) => reviewFunding(requirePayouts(runtime), params.id),
);

export const postApproveReplacement = action(
  "approve-replacement",
  { summary: "Approve the reviewed replacement", body: answer, loosens: true },
  approveReplacement,
);

export const postApproveFunding = action(
  "approve-funding",
  { summary: "Approve the reviewed conversion", body: answer, loosens: true },
  approveFunding,
);

export const postAssess = action(
  "assess",
  { summary: "Read the bank and decide again", body: nothing, loosens: false },
  assessIncident,
);

export const postReplace = action(
  "replace",
  { summary: "Replace the payment, if the Commander allows it", body: nothing, loosens: true },
  (payouts, id) => replacePayment(payouts, asOwner(id)),
);

export const postFund = action(
  "fund",
  { summary: "Book the planned conversion, within the automatic limit", body: nothing, loosens: true },
  (payouts, id) => fundReplacement(payouts, asOwner(id)),
);

export const postClose = action(
  "close",
  { summary: "Reconcile and certify", body: nothing, loosens: false },
  (payouts, id) => closeIncident(payouts, asOwner(id)),
);

export const postEscalate = action(
  "escalate",
  { summary: "Take the incident out of automation", body: withReason, loosens: false },
  (payouts, id, body) => escalateIncident(payouts, asOwner(id), body.reason),
);

export const postDefer = action(
  "defer",
  {
    summary: "Record a decision to wait",
    body: strictObject({ reason, minutes: z.int().min(1).max(10_080).default(60) }),
    loosens: false,
  },
  (payouts, id, body) => deferIncident(payouts, asOwner(id), body.reason, body.minutes * MINUTE),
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
  (payouts, id, body) => enterEvidence(payouts, id, body.evidence, body.reason, body.seen),
);

export const postResume = action(
  "resume",
  { summary: "Give an escalated incident back to automation", body: withReason, loosens: true },
  (payouts, id, body) => resumeIncident(payouts, id, body.reason),
);

export const postRelease = action(
  "release",
  { summary: "Release an attempt that the bank never confirmed", body: withReason, loosens: true },
  (payouts, id, body) => releaseAttempt(payouts, id, body.reason),
);

export const postCancel = action(
  "cancel",
  { summary: "Ask the bank to cancel the transfer", body: withReason, loosens: false },
  (payouts, id, body) => cancelTransfer(payouts, id, body.reason),
);

export const postWithdraw = action(
  "withdraw",
  { summary: "End an unpaid invoice and free its allowance", body: withReason, loosens: true },
  (payouts, id, body) => withdrawInvoice(payouts, id, body.reason),
);

export const postWriteOff = action(
  "write-off",
  { summary: "End a paid invoice whose books do not tie, with no certificate", body: withReason, loosens: true },
  (payouts, id, body) => writeOffDifference(payouts, id, body.reason),
);

export const postSimulate = action(
  "simulate",
  { summary: "Move the transfer at the bank (simulator or sandbox only)", body: bankMoveSchema, loosens: false },
  simulateBank,
);
