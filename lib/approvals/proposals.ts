import { and, gt, isNull } from "drizzle-orm";
import { TripwireError } from "@/lib/core/errors";
import { DAY } from "@/lib/core/time";
import { proposals, sealedProposals } from "@/lib/db/schema/identity";
import type { Sql, Tx } from "@/lib/db/sql";
import { findPersonRow, listPeople, principalOf } from "@/lib/identity/people";
import { actsAs, type Role } from "@/lib/identity/principal";
import { requireAsSealed, saveSealed } from "@/lib/ledger/seals";
import type { Store } from "@/lib/ledger/store";
import { newId } from "@/lib/system/ids";
import type { Approval } from "./approval";
import { type Answer, type Quorum, standingApprovals, whyNotCounted } from "./quorum";

const LIFETIME_MS = DAY;
const MAX_OPEN = 50;

type Row = typeof proposals.$inferSelect;

/** A change that would get round a quorum, and so waits for that quorum. */
export interface Proposal<Request = unknown> extends Row {
  change: { request: Request; proposedBy: string; askedAs?: Role; quorum: Quorum };
  answers: Answer[];
}

export interface Motion {
  request: unknown;
  /** Of the request and all that it acts on. Answers add up only under one fingerprint. */
  fingerprint: string;
  summary: string;
  quorum: Quorum;
  /** The role that it takes to ask for it. */
  askedAs: Role;
}

/** Oldest first, each with the approvals that still count. One lapses once its proposer could no longer ask for it. */
export async function openProposals(db: Sql, now: number): Promise<Proposal[]> {
  const isOpen = and(isNull(proposals.outcome), gt(proposals.expiresAt, now));
  const rows = (await db.select().from(proposals).where(isOpen).orderBy(proposals.createdAt)) as Proposal[];
  const people = rows.length === 0 ? [] : (await listPeople(db)).map(principalOf);
  const isBacked = ({ change: { proposedBy, askedAs = "owner" } }: Proposal): boolean =>
    people.some((person) => person.id === proposedBy && actsAs(person, askedAs));
  const open: Proposal[] = [];
  for (const row of rows.filter(isBacked))
    open.push({ ...row, answers: await standingApprovals(db, row.answers, row.change.quorum) });
  return open;
}

export async function requireProposal(db: Sql, id: string, now: number): Promise<Proposal> {
  const found = (await openProposals(db, now)).find((proposal) => proposal.id === id);
  if (found) return found;
  throw new TripwireError("not_found", "No change with this id is waiting. It was decided, or has lapsed after a day.");
}

async function save(store: Store, tx: Tx, row: Proposal, verb: string, by: Approval, note?: string): Promise<Proposal> {
  const data = { name: by.name, how: by.how, summary: row.summary, note };
  await saveSealed(store, tx, sealedProposals, row, { type: `proposal.${verb}`, actor: by.actor, data });
  return row;
}

function answerOf({ actor, name = actor, how }: Approval, answer: Answer["answer"], at: number, note?: string): Answer {
  return { personId: actor, name, answer, at, how, note };
}

/**
 * Adds one person's approval, opening the proposal if theirs is the first. Exactly one caller gets it back approved,
 * and must then make the change. An owner whose own approval would not count may still put a change to the others.
 */
export async function endorse(store: Store, tx: Tx, motion: Motion, by: Approval, note?: string): Promise<Proposal> {
  const { request, fingerprint, summary, quorum, askedAs } = motion;
  const open = await openProposals(tx.sql, tx.now);
  const earlier = open.find((proposal) => proposal.fingerprint === fingerprint);
  if (earlier) await requireAsSealed(store, tx.sql, sealedProposals, earlier.id);
  else if (open.length >= MAX_OPEN)
    throw new TripwireError(
      "wrong_state",
      `${MAX_OPEN} changes were asked for in the last day and not decided. Decline one, or wait until it lapses.`,
    );

  const person = await findPersonRow(tx.sql, by.actor);
  const obstacle = whyNotCounted(person, by.how, quorum);
  if (obstacle && (earlier || person?.role !== "owner")) throw new TripwireError("forbidden", obstacle);

  const given = [...(earlier?.answers ?? []), answerOf(by, "approved", tx.now, note)];
  const answers = await standingApprovals(tx.sql, given, quorum);
  const outcome = answers.length >= quorum.count ? "approved" : null;
  const opened = earlier ?? { id: newId("pr", tx.now), createdAt: tx.now, expiresAt: tx.now + LIFETIME_MS };
  const change = { request, proposedBy: earlier?.change.proposedBy ?? by.actor, askedAs, quorum };
  const row: Proposal = { ...opened, fingerprint, summary, change, answers, outcome };
  return save(store, tx, row, outcome ?? (earlier ? "endorsed" : "opened"), by, note);
}

/** One decline ends it. */
export function declineProposal(store: Store, id: string, by: Approval, note?: string): Promise<Proposal> {
  return store.db.write(async (tx) => {
    const proposal = await requireProposal(tx.sql, id, tx.now);
    const answers = [...proposal.answers, answerOf(by, "declined", tx.now, note)];
    return save(store, tx, { ...proposal, answers, outcome: "declined" }, "declined", by, note);
  });
}
