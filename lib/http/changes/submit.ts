import { z } from "zod";
import { enqueueAlert } from "@/lib/alerts/outbox";
import type { Approval } from "@/lib/approvals/approval";
import { endorse, openProposals, type Proposal } from "@/lib/approvals/proposals";
import { fingerprintOf } from "@/lib/core/json";
import { isoTime } from "@/lib/core/time";
import { JsonReply } from "@/lib/http/reply";
import type { Role } from "@/lib/identity/principal";
import { peopleIn } from "@/lib/ladder/quorum";
import type { Runtime } from "@/lib/runtime/runtime";
import { type Change, examine, stillWaits } from "./kinds";

export const proposalSchema = z.object({
  id: z.string(),
  summary: z.string(),
  proposedBy: z.string(),
  needed: z.number(),
  approvals: z.array(z.object({ personId: z.string(), name: z.string(), at: z.string(), note: z.string().optional() })),
  expiresAt: z.string(),
});

/** The 202 of a change that waits for a quorum. */
export interface Waiting {
  message: string;
  proposal: z.infer<typeof proposalSchema>;
}

export function describeProposal({ id, summary, change, answers, expiresAt }: Proposal): Waiting["proposal"] {
  const approvals = answers.map(({ personId, name, at, note }) => ({ personId, name, at: isoTime(at), note }));
  const { proposedBy, quorum } = change;
  return { id, summary, proposedBy, needed: quorum.count, approvals, expiresAt: isoTime(expiresAt) };
}

/** The open proposals, less those that another change has overtaken. */
export async function waitingChanges(runtime: Runtime): Promise<Proposal[]> {
  const open = await openProposals(runtime.db.read, runtime.clock.now());
  const waits = await Promise.all(open.map(({ change }) => stillWaits(runtime, change.request as Change)));
  return open.filter((_, index) => waits[index]);
}

/** Makes the change, unless it needs more people than have approved it. Then it adds this person, and answers 202. */
export async function submitChange(runtime: Runtime, change: Change, by: Approval, note?: string): Promise<object> {
  const { needs, make } = await examine(runtime, change);
  if (!needs) return make(by);

  const { quorum, summary, terms } = needs;
  const askedAs: Role = change.kind === "confirmation" ? "approver" : "owner";
  const motion = { request: change, quorum, summary, askedAs, fingerprint: fingerprintOf([change.kind, terms]) };
  const proposal = await runtime.db.write(async (tx) => {
    const endorsed = await endorse(runtime, tx, motion, by, note);
    const text = `${by.name} asks for a change that needs ${peopleIn(quorum.count)}: ${summary.slice(0, 500)}`;
    const alert = { kind: "change_needs_quorum", text, path: "/people" } as const;
    if (!endorsed.outcome) await enqueueAlert(runtime, tx, alert, { key: endorsed.id, until: endorsed.expiresAt });
    return endorsed;
  });
  if (proposal.outcome === "approved") return make({ ...by, answers: proposal.answers });

  const message = `Nothing has changed yet. This needs ${peopleIn(quorum.count)} and has ${proposal.answers.length}. Others approve it on the People page.`;
  return new JsonReply(runtime, { message, proposal: describeProposal(proposal) } satisfies Waiting, { status: 202 });
}
