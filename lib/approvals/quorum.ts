import { formatUsd, type Micros, usd } from "@/lib/core/money/usd";
import type { Sql } from "@/lib/db/sql";
import { holderOf, listPasskeys } from "@/lib/identity/passkeys";
import { findPersonRow, listPeople, type PersonRow } from "@/lib/identity/people";
import { actsAs } from "@/lib/identity/principal";
import type { ApprovalRule } from "@/lib/ladder/policy";
import { peopleIn } from "@/lib/ladder/quorum";

export interface Quorum {
  /** How many different people. */
  count: number;
  /** What each one's limit must cover. */
  micros: Micros;
}

/** What one person said to one question. */
export interface Answer {
  personId: string;
  /** As it was then. */
  name: string;
  answer: "approved" | "declined";
  at: number;
  how: string;
  note?: string;
}

/** What it takes to undo or get round these rules: enough to meet every one of them. */
export function quorumOver(rules: ApprovalRule[] = []): Quorum | undefined {
  const quorums = rules.filter(({ count }) => count > 1);
  if (quorums.length === 0) return undefined;
  return {
    count: Math.max(...quorums.map(({ count }) => count)),
    micros: Math.max(...quorums.map(({ fromUsd }) => usd(fromUsd))),
  };
}

/** Why this person's approval, given in this way, would not count. Undefined when it would. */
export function whyNotCounted(
  person: PersonRow | undefined,
  how: string,
  { count, micros }: Quorum,
): string | undefined {
  if (!person || !actsAs(person, "approver")) return "Only an approver or an owner can approve this.";
  if (person.limitMicros !== null && micros > person.limitMicros)
    return `${formatUsd(micros)} is above your limit of ${formatUsd(person.limitMicros)}. Someone else must approve it.`;
  if (count === 1) return undefined;
  // Several people may know the owner token, so it could give one of them a second voice.
  if (how !== "passkey") return "Only an answer signed with a passkey counts toward a quorum. Add one under Settings.";
  return person.unconfirmed ? "Your passkey has yet to be confirmed by the others, on the People page." : undefined;
}

/** The approvals that count now. One lapses when its person is removed, or may no longer give it. */
export async function standingApprovals<Given extends Answer>(
  db: Sql,
  answers: readonly Given[],
  quorum: Quorum,
): Promise<Given[]> {
  const standing = new Map<string, Given>();
  for (const given of answers.filter(({ answer }) => answer === "approved")) {
    if (!whyNotCounted(await findPersonRow(db, given.personId), given.how, quorum)) standing.set(given.personId, given);
  }
  return [...standing.values()];
}

export async function whoCanApprove(db: Sql, quorum: Quorum): Promise<PersonRow[]> {
  const holders = new Set((await listPasskeys(db)).map(holderOf));
  return (await listPeople(db)).filter(
    (person) => !whyNotCounted(person, holders.has(person.id) ? "passkey" : "sign-in", quorum),
  );
}

/** A sentence for each rule that too few people exist to meet. */
export async function shortfalls(db: Sql, rules: ApprovalRule[] = []): Promise<string[]> {
  const sentences: string[] = [];
  for (const { fromUsd, count } of rules) {
    const { length: able } = await whoCanApprove(db, { count, micros: usd(fromUsd) });
    const needs = `Payments from ${formatUsd(usd(fromUsd))} need ${peopleIn(count)}`;
    if (able < count) sentences.push(`${needs}, and ${able === 0 ? "nobody" : `only ${able}`} can approve them.`);
  }
  return sentences;
}

export function namesOf(answers: readonly Pick<Answer, "name">[]): string {
  return new Intl.ListFormat("en").format(answers.map(({ name }) => name));
}
