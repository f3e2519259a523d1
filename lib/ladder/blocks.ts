import { formatUsd, type Micros } from "@/lib/core/money/usd";
import { isoTime, spanOf } from "@/lib/core/time";
import { sameAgent } from "./agent-id";
import type { Candidate } from "./candidate";
import type { Code, CodeTable, Finding } from "./codes";
import { isListed, type Rule, type RuleInput } from "./facts";
import type { Limit, Total } from "./limits";
import { deniedBy, type Rules } from "./rules";

export const codes = {
  payee_denied: {
    effect: "block",
    label: "Blocked payee",
    when: "The payee, its host or its quoted wallet is on the deny list",
  },
  over_payment_cap: { effect: "block", label: "Over the payment cap", when: "It is over `perPaymentCapUsd`" },
  over_allowance: { effect: "block", label: "Over the allowance", when: "The allowance is spent" },
  over_agent_cap: { effect: "block", label: "Over the agent's cap", when: "It is over the agent's own cap" },
  payee_denied_for_agent: {
    effect: "block",
    label: "Payee blocked for this agent",
    when: "It is on the agent's own deny list",
  },
  over_new_payee_cap: {
    effect: "block",
    label: "Over the new-payee cap",
    when: "It is over `newPayeeCapUsd`, and the payee is neither listed nor approved",
  },
  over_budget: { effect: "block", label: "Over a budget", when: "A budget is spent" },
  over_budget_ask: { effect: "owner", label: "Past a budget", when: "A budget whose `whenOver` is `ask` is spent" },
  outside_mandate: {
    effect: "block",
    label: "Outside its mandate",
    when: "A mandate is required, spent, ended or for others",
  },
  url_not_payee: {
    effect: "block",
    label: "URL is not the payee's",
    when: "The URL or the quoted wallet is not the payee's",
  },
} satisfies CodeTable;

/** Checks names that would receive the money against the shared deny list and the agent's own. */
export function denials(names: string[], agentId: string, rules: Rules): Finding[] {
  const lists: [Code, ReadonlySet<string>, string][] = [
    ["payee_denied", rules.denied, "the deny list"],
    ["payee_denied_for_agent", rules.agent(agentId).denied, `${agentId}'s deny list`],
  ];
  return lists.flatMap(([code, denied, list]) => {
    const name = names.find((candidate) => deniedBy(denied, candidate));
    if (name === undefined) return [];
    const entry = deniedBy(denied, name);
    return [{ code, reason: `${name} is on ${list}${entry === name ? "" : `, under ${entry}`}.` }];
  });
}

const deniedPayee: Rule = ({ candidate: { payee, urlHost, intent }, rules }) =>
  denials(urlHost ? [payee.id, urlHost.id] : [payee.id], intent.agentId, rules);

const urlOnPayee: Rule = ({ candidate: { payee, urlHost, intent } }) => {
  // A wallet has no domain; its quote must name it instead.
  if (intent.url === undefined || payee.kind === "wallet" || urlHost?.coveredBy.includes(payee.id)) return [];
  const reason = `The URL is on ${new URL(intent.url).hostname}, which is not ${payee.id} or one of its subdomains.`;
  return [{ code: "url_not_payee", reason }];
};

function overCap({ amountMicros }: Candidate, code: Code, cap: Micros | undefined, label: string): Finding[] {
  if (cap === undefined || amountMicros <= cap) return [];
  return [{ code, reason: `${formatUsd(amountMicros)} is over ${label} of ${formatUsd(cap)}.` }];
}

/** The cap starts at nothing, so the first invoice is told how to get past it. */
function overInvoiceCap(candidate: Candidate, cap: Micros): Finding[] {
  if (cap > 0) return overCap(candidate, "over_payment_cap", cap, "the cap for one invoice");
  const reason =
    "No invoice is paid until the owner sets a per-invoice cap and a payout allowance in the policy. Then submit it again.";
  return [{ code: "over_payment_cap", reason }];
}

const caps: Rule = ({ candidate, rules, facts }) => {
  const { agentId } = candidate.intent;
  const newPayeeCap = isListed(candidate, rules, facts.approved) ? undefined : rules.newPayeeCapMicros;
  return [
    ...(candidate.kind === "invoice"
      ? overInvoiceCap(candidate, rules.invoiceCapMicros)
      : overCap(candidate, "over_payment_cap", rules.capMicros, "the per-payment cap")),
    ...overCap(candidate, "over_agent_cap", rules.agent(agentId).capMicros, `${agentId}'s per-payment cap`),
    ...overCap(candidate, "over_new_payee_cap", newPayeeCap, "the cap for a new payee"),
  ];
};

function excessOver({ label, maxMicros, maxCount }: Limit, used: Total, micros: Micros): string | undefined {
  if (maxMicros !== undefined && used.micros + micros > maxMicros) {
    const left = formatUsd(Math.max(0, maxMicros - used.micros));
    return `${formatUsd(micros)} is more than the ${left} left of ${label} (${formatUsd(maxMicros)}).`;
  }
  if (maxCount !== undefined && used.count >= maxCount) return `All ${maxCount} payments of ${label} are used.`;
  return undefined;
}

export const runningLimits: Rule = ({ candidate, facts }) =>
  facts.limits.flatMap(({ limit, used }) => {
    const excess = excessOver(limit, used, candidate.amountMicros);
    if (!excess) return [];
    const { endsAt } = limit.scope;
    const reason = endsAt < spanOf("ever", 0).endsAt ? `${excess} It resets at ${isoTime(endsAt)}.` : excess;
    return [{ code: limit.code, reason, evidence: { limit: limit.label, endsAt } }];
  });

function mandateProblem({ candidate, rules, facts: { mandate }, now }: RuleInput): string | undefined {
  const { intent, payee } = candidate;
  if (intent.mandateId === undefined) {
    return rules.agent(intent.agentId).requireMandate
      ? `${intent.agentId} may pay only under a mandate from the owner. Send its id as mandateId.`
      : undefined;
  }
  if (!mandate || !sameAgent(mandate.agentId, intent.agentId))
    return `${intent.agentId} has no mandate ${intent.mandateId}.`;
  if (mandate.revokedAt !== null) return `The owner revoked mandate ${mandate.id}.`;
  if (now >= mandate.expiresAt) return `Mandate ${mandate.id} expired at ${isoTime(mandate.expiresAt)}.`;
  if (mandate.payees && !mandate.payees.some((name) => payee.coveredBy.includes(name))) {
    return `Mandate ${mandate.id} covers ${mandate.payees.join(", ")}, not ${payee.id}.`;
  }
  return undefined;
}

const withinMandate: Rule = (input) => {
  const reason = mandateProblem(input);
  return reason ? [{ code: "outside_mandate", reason }] : [];
};

/** The hard rules. They are read at submit, and again in the transaction that starts the payment. */
export const checks: Rule[] = [deniedPayee, urlOnPayee, caps, withinMandate, runningLimits];
