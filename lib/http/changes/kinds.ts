import { type Approval, approverOf } from "@/lib/approvals/approval";
import { type Answer, namesOf, type Quorum, quorumOver } from "@/lib/approvals/quorum";
import { isTripwireError, TripwireError } from "@/lib/core/errors";
import { formatMoney } from "@/lib/core/money/currency";
import { formatUsd } from "@/lib/core/money/usd";
import { requireRole } from "@/lib/http/guards/identify";
import { findPerson } from "@/lib/identity/people";
import { actsAs } from "@/lib/identity/principal";
import {
  changePerson,
  checkPost,
  confirmPerson,
  type Member,
  type Post,
  requireOnePasskey,
  requireUnchanged,
  widensApproval,
} from "@/lib/identity/team";
import { weakenedBy } from "@/lib/ladder/quorum";
import { withdrawLapsedAnswers } from "@/lib/payments/phases/quorum";
import { endedReason } from "@/lib/payouts/decide/blockers";
import { openAttempt } from "@/lib/payouts/incidents/facts";
import { readCaseFile } from "@/lib/payouts/incidents/case-file";
import { approveReplacement, reviewReplacement } from "@/lib/payouts/incidents/reviews";
import { requireFresh, requireReason } from "@/lib/payouts/orders/approvals";
import { accountReplacedBy, registerSupplier, type SupplierDraft } from "@/lib/payouts/suppliers/suppliers";
import { actionReply } from "@/lib/payouts/views/standing";
import { describeChange } from "@/lib/policy/diff";
import { applyPreview, requireBase, requirePreview } from "@/lib/policy/previews";
import { requirePayouts } from "@/lib/runtime/payouts";
import type { Runtime } from "@/lib/runtime/runtime";
import { describePerson } from "./person";

/* Everything that could get round a quorum, and which quorum each therefore needs. */

export type Change =
  | { kind: "policy"; previewId: string }
  | { kind: "post"; member: Member; post: Post }
  | { kind: "confirmation"; member: Member }
  | { kind: "supplier"; draft: SupplierDraft }
  | { kind: "replacement"; incidentId: string; fingerprint: string; reason?: string };

type Of<Kind> = Extract<Change, { kind: Kind }>;

/** Who stands behind a change: the last to agree, and with a quorum all who did. */
export interface Backing extends Approval {
  answers?: Answer[];
}

export interface Examined {
  /** Absent when one person may do it. */
  needs?: { quorum: Quorum; summary: string; /** What must be the same for two approvals to add up. */ terms: unknown };
  /** Returns the reply of the route that asked for it. */
  make(by: Backing): Promise<object>;
}

async function quorumInForce({ rules, db }: Runtime): Promise<Quorum | undefined> {
  return quorumOver((await rules.read(db.read)).policy.approvals);
}

function describePost({ role, limitMicros }: Post): string {
  const limit = limitMicros === null ? "with no limit" : `up to ${formatUsd(limitMicros)}`;
  return role === "approver" ? `approver ${limit}` : role;
}

/** The form, English, a removal, a roll back and a shadow's promotion all end in a preview, and so all come here. */
async function policy(runtime: Runtime, { previewId }: Of<"policy">): Promise<Examined> {
  const preview = await requirePreview(runtime, previewId);
  const base = await requireBase(runtime.db.read, preview.baseVersion);
  // In the open demo everyone is the owner, and there is nobody else to ask.
  const isOpenDemo = !runtime.config.ownerToken;
  const quorum = isOpenDemo ? undefined : quorumOver(weakenedBy(base.policy, preview.policy));
  const summary = ["Change the policy", ...preview.changes.map(describeChange)].join("\n");
  return {
    needs: quorum && { quorum, summary, terms: [base.version, preview.policy] },
    async make(by) {
      const options = { actor: by.actor, mayLowerQuorum: isOpenDemo || by.answers !== undefined };
      const applied = await applyPreview(runtime, preview, by.answers ? namesOf(by.answers) : approverOf(by), options);
      return { version: applied.version, changes: preview.changes, policy: applied.policy };
    },
  };
}

async function post(runtime: Runtime, { member, post: next }: Of<"post">): Promise<Examined> {
  await requireUnchanged(runtime, runtime.db.read, member);
  await checkPost(runtime, runtime.db.read, next, member.id);
  const quorum = widensApproval(member, next) ? await quorumInForce(runtime) : undefined;
  if (quorum && !actsAs(member, "approver")) await requireOnePasskey(runtime.db.read, member);
  const summary = [
    `Change ${member.name} from ${describePost(member)} to ${describePost(next)}`,
    ...(next.name === member.name ? [] : [`Their name becomes ${next.name}.`]),
    ...(member.checkCode ? [`Ask them for their check code first. It must be ${member.checkCode}.`] : []),
  ].join("\n");
  return {
    needs: quorum && { quorum, summary, terms: [member, next] },
    make: ({ actor }) =>
      runtime.db.write(async (tx) => {
        const changed = await changePerson(runtime, tx, member, next, actor);
        await withdrawLapsedAnswers({ engine: runtime, tx }, actor);
        return describePerson({ ...member, ...changed });
      }),
  };
}

async function confirmation(runtime: Runtime, { member }: Of<"confirmation">): Promise<Examined> {
  await requireUnchanged(runtime, runtime.db.read, member);
  if (!member.unconfirmed) throw new TripwireError("wrong_state", `${member.name} is not waiting to be confirmed.`);
  await requireOnePasskey(runtime.db.read, member);
  const quorum = await quorumInForce(runtime);
  const summary = `Confirm ${member.name} as ${describePost(member)}\nAsk them for their check code first. It must be ${member.checkCode}.`;
  return {
    needs: quorum && { quorum, summary, terms: member },
    async make({ actor, answers }) {
      // With the quorum gone this only grants a role, which an approver may not.
      if (!answers) requireRole((await findPerson(runtime.db.read, actor)) ?? { role: "viewer" }, "owner");
      const confirmed = await runtime.db.write((tx) => confirmPerson(runtime, tx, member, actor));
      return describePerson({ ...member, ...confirmed });
    },
  };
}

/** People approve an invoice by its supplier's name, so whoever can change the account behind the name can divert it. */
async function supplier(runtime: Runtime, { draft }: Of<"supplier">): Promise<Examined> {
  const payouts = requirePayouts(runtime);
  const before = await accountReplacedBy(payouts, draft);
  const quorum = before !== undefined && runtime.config.ownerToken ? await quorumInForce(runtime) : undefined;
  const summary = `Change the bank account of ${draft.payee} (${draft.name})\nFrom ${before} to ${draft.account}, in ${draft.currency}.`;
  return {
    needs: quorum && { quorum, summary, terms: [before, draft] },
    make: ({ actor }) => registerSupplier(payouts, draft, actor),
  };
}

async function replacement(
  runtime: Runtime,
  { incidentId, fingerprint, reason }: Of<"replacement">,
): Promise<Examined> {
  const payouts = requirePayouts(runtime);
  async function make({ actor, answers }: Backing): Promise<object> {
    const answer = { fingerprint, reason, actor, people: answers?.length };
    return actionReply(await approveReplacement(payouts, incidentId, answer));
  }
  const { incident, quorum: count } = await readCaseFile(payouts, incidentId);
  if (count === undefined) return { make };

  const review = await reviewReplacement(payouts, incidentId);
  requireFresh(fingerprint, review.fingerprint);
  requireReason(reason);
  const summary = [
    `Send invoice ${incident.reference} again: ${formatMoney(review.terms.amount)} to ${incident.payee}, account ${review.terms.account}`,
    ...review.warnings,
    `Reason given: ${reason}`,
  ].join("\n");
  return { needs: { quorum: { count, micros: incident.valueMicros }, summary, terms: fingerprint }, make };
}

/** Refuses a change that can no longer be made as it was asked for. */
export function examine(runtime: Runtime, change: Change): Promise<Examined> {
  switch (change.kind) {
    case "policy":
      return policy(runtime, change);
    case "post":
      return post(runtime, change);
    case "confirmation":
      return confirmation(runtime, change);
    case "supplier":
      return supplier(runtime, change);
    case "replacement":
      return replacement(runtime, change);
  }
}

/** Whether a change that was put to a quorum could still be made by it. Pages ask, so this never calls the bank. */
export async function stillWaits(runtime: Runtime, change: Change): Promise<boolean> {
  try {
    if (change.kind !== "replacement") return (await examine(runtime, change)).needs !== undefined;
    const file = await readCaseFile(requirePayouts(runtime), change.incidentId);
    return file.quorum !== undefined && !openAttempt(file) && !endedReason(file);
  } catch (error) {
    if (isTripwireError(error)) return false;
    throw error;
  }
}
