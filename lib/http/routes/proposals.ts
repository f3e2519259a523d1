import { z } from "zod";
import { declineProposal, requireProposal } from "@/lib/approvals/proposals";
import { TripwireError } from "@/lib/core/errors";
import { strictObject } from "@/lib/core/validation";
import { sealedProposals } from "@/lib/db/schema/identity";
import { type Change, examine } from "@/lib/http/changes/kinds";
import { describeProposal, proposalSchema, submitChange, waitingChanges } from "@/lib/http/changes/submit";
import { route } from "@/lib/http/route";
import { requireAsSealed } from "@/lib/ledger/seals";
import { noteSchema } from "./fields";

const withNote = strictObject({ note: noteSchema });

export const getProposals = route("GET /api/proposals", {
  summary: "List the changes that wait for a quorum",
  access: "viewer",
  response: z.object({ proposals: z.array(proposalSchema) }),
  handle: async ({ runtime }) => ({ proposals: (await waitingChanges(runtime)).map(describeProposal) }),
});

export const postProposalApproval = route("POST /api/proposals/:id/approve", {
  summary: "Approve a waiting change. The approval that completes the quorum makes it, and the others get 202",
  access: "approver",
  body: withNote,
  async terms({ runtime, params }) {
    const { id, change } = await requireProposal(runtime.db.read, params.id, runtime.clock.now());
    await requireAsSealed(runtime, runtime.db.read, sealedProposals, id);
    const request = change.request as Change;
    // Otherwise an approver would be making, alone, a change that is an owner's.
    if ((await examine(runtime, request)).needs) return request;
    throw new TripwireError("stale", "This change no longer needs a quorum. An owner can make it.");
  },
  loosens: { action: "approve a change" },
  handle: ({ runtime, body, terms, approval }) => submitChange(runtime, terms, approval, body.note),
});

export const postProposalDecline = route("POST /api/proposals/:id/decline", {
  summary: "Decline a waiting change, which ends it",
  access: "operator",
  body: withNote,
  response: z.object({ ok: z.literal(true) }),
  loosens: false,
  async handle({ runtime, params, body, approval }) {
    await declineProposal(runtime, params.id, approval, body.note);
    return { ok: true };
  },
});
