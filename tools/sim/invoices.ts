import { escalateIncident } from "@/lib/payouts/incidents/actions";
import { assessIncident, closeIncident, fundReplacement, replacePayment } from "@/lib/payouts/lifecycle";
import type { Payouts } from "@/lib/payouts/context";
import { openAttempt } from "@/lib/payouts/incidents/facts";
import { cancelTransfer, releaseAttempt, resumeIncident, withdrawInvoice } from "@/lib/payouts/incidents/owner-actions";
import { approveFunding, approveReplacement, reviewFunding, reviewReplacement } from "@/lib/payouts/incidents/reviews";
import { SUPPLIERS } from "./policies";
import type { World } from "./world";

const REASON = "Confirmed with the supplier by phone.";

type IncidentAction = (payouts: Payouts, incidentId: string) => Promise<unknown>;

const byAgent = (incidentId: string): { incidentId: string; actor: string } => ({ incidentId, actor: "agent:payouts" });

export function invoice({ bank, stage }: World, number: number): Record<string, unknown> {
  const { payee, name, currency } = stage.dice.pick(SUPPLIERS);
  const [reference, amount] = [`INV-${number}`, stage.dice.between(20, 120)];
  bank.owed.set(reference, { amount, currency });
  const terms = { reference, amount: `${amount}.00`, currency };
  return { payee, payeeName: name, amountUsd: Math.ceil(amount * 1.2), category: "supplier invoice", invoice: terms };
}

async function replaceAsOwner(payouts: Payouts, id: string): Promise<unknown> {
  const { fingerprint } = await reviewReplacement(payouts, id);
  return approveReplacement(payouts, id, { fingerprint, reason: REASON });
}

async function fundAsOwner(payouts: Payouts, id: string): Promise<unknown> {
  const { fingerprint } = await reviewFunding(payouts, id);
  return approveFunding(payouts, id, { fingerprint, reason: REASON });
}

/** Does what the Commander recommends, and where that is a person, what a person who wants it paid would do. */
export async function followAdvice(payouts: Payouts, id: string): Promise<unknown> {
  const { decision, facts } = await assessIncident(payouts, id);
  const { recommended } = decision;
  if (recommended === "wait" || recommended === "none") return;
  if (recommended === "close") return closeIncident(payouts, byAgent(id));
  if (recommended === "replace") return replacePayment(payouts, byAgent(id));
  if (recommended === "fund" && !decision.needsOwner) return fundReplacement(payouts, byAgent(id));
  const open = openAttempt(facts);
  if (open?.state === "intent") return releaseAttempt(payouts, id, REASON);
  if (open) return resumeIncident(payouts, id, REASON);
  return decision.funding ? fundAsOwner(payouts, id) : replaceAsOwner(payouts, id);
}

/** Asked for at any moment, whether or not it makes sense. */
export const RASH_ACTIONS: readonly [IncidentAction, ...IncidentAction[]] = [
  (payouts, id) => replacePayment(payouts, byAgent(id)),
  (payouts, id) => fundReplacement(payouts, byAgent(id)),
  (payouts, id) => closeIncident(payouts, byAgent(id)),
  (payouts, id) => escalateIncident(payouts, byAgent(id), REASON),
  (payouts, id) => resumeIncident(payouts, id, REASON),
  (payouts, id) => releaseAttempt(payouts, id, REASON),
  (payouts, id) => cancelTransfer(payouts, id, REASON),
  (payouts, id) => withdrawInvoice(payouts, id, REASON),
  replaceAsOwner,
  fundAsOwner,
];

export function workIncident(world: World, action: IncidentAction): boolean {
  const id = world.stage.dice.pick(world.stage.watcher.openIncidents());
  return id !== undefined && world.start(({ payouts }) => action(payouts, id));
}
