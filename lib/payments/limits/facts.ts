import { eq } from "drizzle-orm";
import { mandates } from "@/lib/db/schema/policy";
import { allDone, type Sql } from "@/lib/db/sql";
import { type Candidate, candidateOf, isUnderMandate } from "@/lib/ladder/candidate";
import type { Code, Finding } from "@/lib/ladder/codes";
import { type Facts, isListed, repeatIsSuspect, type RuleInput, thresholdsOf } from "@/lib/ladder/facts";
import { grantScope, limitsOn, smallChangeScope, type Mandate } from "@/lib/ladder/limits";
import { breakerFindings } from "@/lib/ladder/merchant-breaker";
import { type Plan, planFor } from "@/lib/ladder/routing";
import { payeeWithin } from "@/lib/payees/records";
import { railFor, type Work } from "@/lib/payments/engine";
import type { FiredLesson } from "@/lib/payments/ports";
import type { Payment } from "@/lib/payments/state/payment";
import { findAsked, findSameCharge, findUnconfirmed } from "@/lib/payments/state/rows";
import { type AgentStanding, standingWithin } from "@/lib/safety/agent-standing";
import { type Halt, haltWithin } from "@/lib/safety/halt";
import { readBankFees } from "./tallies";
import { totalWithin } from "./totals";

export interface LiveRuleInput extends RuleInput {
  listed: boolean;
  lessons: FiredLesson[];
}

export async function findMandate(db: Sql, id: string | null | undefined): Promise<Mandate | undefined> {
  return id ? db.select().from(mandates).where(eq(mandates.id, id)).get() : undefined;
}

function stoppages(halt: Halt | undefined, agent: AgentStanding | undefined): Finding[] {
  const findings: Finding[] = [];
  if (halt) findings.push({ code: "halted", reason: `Tripwire is halted: ${halt.reason}` });
  if (agent?.pausedAt) {
    findings.push({
      code: "agent_paused",
      reason: `${agent.agentId} is paused: ${agent.pauseReason}. The owner can unpause it.`,
    });
  }
  return findings;
}

function missingRail({ engine }: Work, { kind }: Candidate): Finding[] {
  if (railFor(engine, kind)) return [];
  const fix = kind === "invoice" ? "AWX_CLIENT_ID and AWX_API_KEY" : "TRIPWIRE_RAIL";
  return [{ code: "rail_not_configured", reason: `Nothing is set up to pay this. The owner must set ${fix}.` }];
}

function lessonFindings(lessons: FiredLesson[]): Finding[] {
  return lessons
    .filter(({ severity }) => severity !== "remind")
    .map(({ id, severity, lesson }) => ({
      code: severity === "ask" ? "lesson_ask" : "lesson_block",
      reason: `Lesson ${id}: ${lesson}`,
    }));
}

/** How things stand for an intent. The write lock keeps them so until its reserve is committed. */
export async function ruleInputFor(work: Work, candidate: Candidate, own?: Payment): Promise<LiveRuleInput> {
  const { engine, tx } = work;
  const { intent, payee, amountMicros } = candidate;
  const [rules, approved, { history, trust }, agent, halt, mandate, lessons = []] = await allDone([
    engine.rules.within(tx),
    engine.approvedPayees.within(tx),
    payeeWithin(tx, payee.group),
    standingWithin(tx, intent.agentId),
    haltWithin(engine, tx),
    findMandate(tx.sql, intent.mandateId),
    engine.ports.lessons?.match(tx, intent, own ? "recheck" : "submit"),
  ]);
  const listed = own?.listed ?? isListed(candidate, rules, approved);
  const ownMicros = own?.countedMicros ?? 0;
  const charge = { micros: amountMicros, since: tx.now - rules.windowMs, except: "" };
  const reservedAt = own?.createdAt ?? tx.now;
  const today = grantScope(candidate, reservedAt);
  const hasQuorum = Boolean(rules.policy.approvals?.length);
  const isUnsigned = candidate.kind === "purchase" && !own?.details.sending;
  const isStranger = !own && !listed && rules.smallChange !== undefined;

  const [limits, sameCharge, unconfirmed, acquainted, smallChange, payeeToday, askedToday] = await allDone([
    allDone(
      limitsOn(candidate, rules, listed, mandate, reservedAt).map(async (limit) => {
        const { micros, count } = await totalWithin(tx, limit.scope);
        const fees = limit.scope.target === "invoices" ? await readBankFees(tx.sql, limit.scope) : 0;
        return { limit, used: { micros: micros + fees - ownMicros, count: count - Math.sign(ownMicros) } };
      }),
    ),
    !own && repeatIsSuspect(candidate, rules, amountMicros)
      ? findSameCharge(tx.sql, candidate, rules, charge)
      : undefined,
    history.unconfirmedCount > 0 ? findUnconfirmed(tx.sql, payee.group) : [],
    isStranger ? engine.acquaintedPayees.within(tx) : undefined,
    isStranger ? totalWithin(tx, smallChangeScope(reservedAt)) : undefined,
    trust.dailyGrantMicros !== undefined || hasQuorum ? totalWithin(tx, today) : undefined,
    hasQuorum ? findAsked(tx.sql, payee.group, today, own?.id) : undefined,
  ]);
  const facts: Facts = {
    approved,
    acquainted,
    usedToday: { smallChange: smallChange?.micros, payee: payeeToday && payeeToday.micros - ownMicros },
    askedToday,
    history,
    trust,
    mandate,
    limits,
    sameCharge,
    unconfirmed: unconfirmed.filter(({ id }) => id !== own?.id),
    agentReportedAt: agent?.reportedAt ?? null,
    circumstances: [
      ...stoppages(halt, agent),
      ...missingRail(work, candidate),
      ...(isUnsigned ? breakerFindings(payee.group, history.failing, tx.now) : []),
      ...lessonFindings(lessons),
    ],
  };
  return { candidate, rules, facts, now: tx.now, listed, lessons };
}

/** How things stand for a payment under way: in the periods it was reserved in, less its own reserve. */
export function ruleInputAround(work: Work, payment: Payment): Promise<LiveRuleInput> {
  return ruleInputFor(work, { ...candidateOf(payment.intent), amountMicros: payment.countedMicros }, payment);
}

/** The rungs that a payment's amount and these codes call for, as things stand. */
export function planOf(payment: Payment, codes: Code[], input: RuleInput): Plan {
  const standing = { waiver: payment.details.waiver, isUnderMandate: isUnderMandate(payment) };
  return planFor(payment.amountMicros, codes, thresholdsOf(input), standing);
}
