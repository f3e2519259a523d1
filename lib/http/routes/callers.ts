import { TripwireError } from "@/lib/core/errors";
import type { Principal } from "@/lib/identity/principal";
import type { Payment } from "@/lib/payments/state/payment";
import { requirePayment } from "@/lib/payments/state/rows";
import { readCertificate, type Certificate } from "@/lib/payouts/reconcile/certificate";
import { requirePayouts } from "@/lib/runtime/payouts";
import type { Runtime } from "@/lib/runtime/runtime";
import { faultsIn } from "@/lib/core/validation";

export const DEMO_AGENT = "demo-agent";

/** The one agent whose payments a caller may see, or undefined for all. */
export function onlyAgent(caller: Principal): string | undefined {
  return caller.role === "agent" ? caller.agentId : undefined;
}

/** A key decides the agent, whatever the request says. The owner names one, except in the open demo. */
export function agentIdFor({ config }: Runtime, caller: Principal, named: string | undefined): string {
  const agentId = onlyAgent(caller) ?? named ?? (config.ownerToken ? undefined : DEMO_AGENT);
  if (agentId !== undefined) return agentId;
  throw faultsIn("The request")("agentId", "is required unless an agent key is used");
}

/** The owner names any agent, and a new name has a fresh budget and no limits of its own: as good as issuing a key. */
export function paysWithOwnerToken({ config }: Runtime, caller: Principal): boolean {
  return caller.role === "owner" && config.ownerToken !== undefined;
}

export function paymentFor({ db }: Runtime, caller: Principal, id: string): Promise<Payment> {
  return requirePayment(db.read, id, onlyAgent(caller));
}

export async function requireCertificate(runtime: Runtime, incidentId: string): Promise<Certificate> {
  const certificate = await readCertificate(requirePayouts(runtime), incidentId);
  if (certificate) return certificate;
  throw new TripwireError("not_found", "This incident has no certificate. Close it to get one.");
}
