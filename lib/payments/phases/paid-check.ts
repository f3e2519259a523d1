import { messageOf } from "@/lib/core/errors";
import { formatUsd, type Micros, toUsd, usd } from "@/lib/core/money/usd";
import { isoTime, SECOND, spanOf } from "@/lib/core/time";
import type { Code, Finding } from "@/lib/ladder/codes";
import { medianPaid } from "@/lib/ladder/history";
import { readPayee } from "@/lib/payees/records";
import { type PaymentEngine, withoutSecrets, type Work } from "@/lib/payments/engine";
import { findMandate } from "@/lib/payments/limits/facts";
import { addTallies, tallyWithin } from "@/lib/payments/limits/tallies";
import type { CheckSubject, Integration, Panel, PanelReply, PanelVerdict, Verdict } from "@/lib/payments/ports";
import type { Step } from "@/lib/payments/receipts/schema";
import { codeStep, type Payment, priceOf, type RunningCheck, withDetails } from "@/lib/payments/state/payment";
import { creditPayee, signalPayee } from "./trust";

export type CheckTier = 1 | 2;

const RUNGS: Record<CheckTier, { name: string; kind: Step["kind"]; blockCode: Code; settings: string }> = {
  1: { name: "Task check", kind: "llm", blockCode: "checker_blocked", settings: "SERV_API_KEY" },
  2: { name: "Panel", kind: "network", blockCode: "panel_blocked", settings: "REPPO_API_KEY or TRIPWIRE_PANEL" },
};

function objections({ steps }: Payment["details"]): CheckSubject["flags"] {
  return steps
    .filter(({ outcome }) => outcome === "escalate")
    .flatMap(({ tier, codes, reasons }) =>
      // Two findings can share a code, so each code is given once and any reason left over takes the last.
      reasons.map((reason, at) => ({ code: tier === 0 ? (codes[at] ?? codes.at(-1)) : codes[0], reason })),
    );
}

export async function subjectOf(engine: PaymentEngine, payment: Payment): Promise<CheckSubject> {
  const { read } = engine.db;
  const { id, agentId, payee, intent, listed, details } = payment;
  const [rules, { history }, mandate] = await Promise.all([
    engine.rules.read(read),
    readPayee(read, payment.payeeGroup),
    findMandate(read, payment.mandateId),
  ]);
  return withoutSecrets(engine, {
    paymentId: id,
    agentId,
    task: mandate?.task ?? intent.agentTask,
    taskFrom: mandate ? "owner" : "agent",
    payee,
    payeeName: intent.payeeName,
    amountMicros: priceOf(payment),
    category: intent.category,
    purpose: intent.purpose,
    vendorText: [intent.vendorText, details.quote?.merchantText].filter(Boolean).join("\n\n") || undefined,
    requestPreview: typeof intent.body === "string" ? intent.body : JSON.stringify(intent.body),
    listed,
    history: { paidCount: history.paidCount, medianMicros: medianPaid(history), largestMicros: history.largestMicros },
    allowedPurchases: rules.agent(agentId).allowedPurchases,
    flags: objections(details),
  });
}

function spendOnChecks({ tx }: Work, at: number, micros: Micros): void {
  addTallies(tx, [{ name: "check_budget_day", bucket: spanOf("day", at).startsAt, key: "", micros, count: 1 }]);
}

async function reasonToSkip(
  { engine, tx }: Work,
  { intent }: Payment,
  tier: CheckTier,
  costMicros: Micros | undefined,
): Promise<Finding | undefined> {
  const { name, settings } = RUNGS[tier];
  const check = name.toLowerCase();
  const notConfigured = (reason: string): Finding => ({ code: "check_not_configured", reason });
  if (costMicros === undefined) return notConfigured(`The ${check} is not set up (${settings}), so the owner decides.`);
  if (intent.agentTask === "" && intent.mandateId === undefined) {
    const fix = `Send Tripwire-Task, or set agents.${intent.agentId}.task in the policy.`;
    return notConfigured(`The ${check} needs a task and has none, so the owner decides. ${fix}`);
  }
  const budget = usd((await engine.rules.within(tx)).policy.checkBudgetUsdPerDay);
  const spent = await tallyWithin(tx, "check_budget_day", spanOf("day", tx.now).startsAt);
  if (costMicros === 0 || spent + costMicros <= budget) return undefined;
  const reason = `Today's ${formatUsd(budget)} for paid checks is spent, so the owner decides.`;
  return { code: "check_budget_spent", reason };
}

/** Sets a check's cost aside, or gives the step that hands the payment on unchecked. `costMicros` is absent without a checker. */
export async function reserveCheck(
  work: Work,
  payment: Payment,
  tier: CheckTier,
  costMicros: Micros | undefined,
): Promise<RunningCheck | { skipped: Step }> {
  const { now } = work.tx;
  const { name, kind } = RUNGS[tier];
  const skip = await reasonToSkip(work, payment, tier, costMicros);
  if (skip) return { skipped: { ...codeStep(name, [skip], now), tier, kind } };
  spendOnChecks(work, now, costMicros ?? 0);
  return { startedAt: now, reservedMicros: costMicros ?? 0 };
}

/** A check that gave no verdict. It may have been billed all the same, so what was set aside stays spent. */
export function noVerdict(cause: unknown, { reservedMicros, evaluationId }: RunningCheck): Verdict {
  const reasons = [`No verdict: ${messageOf(cause)}`];
  return {
    outcome: "escalate",
    reasons,
    costMicros: reservedMicros,
    detail: { costIsEstimate: true, evalId: evaluationId },
  };
}

/** Books what the check really cost, and gives its step. */
export function verdictStep(
  work: Work,
  payment: Payment,
  tier: CheckTier,
  judge: Integration | undefined,
  verdict: Verdict,
): Step {
  const { engine, tx } = work;
  const { startedAt = tx.now, reservedMicros = 0 } = payment.details.check ?? {};
  const { outcome, reasons, detail } = withoutSecrets(engine, verdict);
  const costMicros = Math.round(verdict.costMicros);
  spendOnChecks(work, startedAt, costMicros - reservedMicros);
  return {
    tier,
    name: judge?.name ?? RUNGS[tier].name,
    kind: RUNGS[tier].kind,
    outcome,
    codes: outcome === "block" ? [RUNGS[tier].blockCode] : [],
    reasons,
    costUsd: toUsd(costMicros),
    latencyMs: Math.max(0, tx.now - startedAt),
    mode: judge?.mode ?? "live",
    at: isoTime(tx.now),
    detail,
  };
}

function failed(cause: unknown, check: RunningCheck): PanelReply {
  return { state: "decided", verdict: { ...noVerdict(cause, check), signal: "none", judged: false } };
}

/** Submits once, and polls from then on. */
export async function hearFromPanel(
  engine: PaymentEngine,
  panel: Panel,
  payment: Payment,
  check: RunningCheck,
  resumed: boolean,
): Promise<PanelReply> {
  const { evaluationId, startedAt } = check;
  if (evaluationId === undefined) {
    // The submission may have been taken, and a second one would be charged too.
    if (resumed)
      return failed("Tripwire stopped while it was submitting this, and does not buy a second evaluation.", check);
    return panel.submit(await subjectOf(engine, payment)).catch((error: unknown) => failed(error, check));
  }
  if (engine.clock.now() - startedAt > panel.deadlineMs) {
    return failed(`${panel.name} did not finish within ${panel.deadlineMs / SECOND} s.`, check);
  }
  return panel.poll(evaluationId).catch(() => ({ state: "pending", evaluationId }));
}

/** What a verdict teaches about the payee, and about the panel's own track record. */
export async function learnFromPanel(work: Work, payment: Payment, verdict: PanelVerdict): Promise<Payment> {
  const actor = "panel";
  if (verdict.signal === "incident") await signalPayee(work, payment, { type: "incident" }, actor);
  const credited = verdict.signal === "clean" ? await creditPayee(work, payment, actor) : payment;
  const referred = verdict.judged && verdict.outcome === "escalate";
  return withDetails(credited, { panel: verdict.outcome === "pass" ? "passed" : referred ? "referred" : undefined });
}
