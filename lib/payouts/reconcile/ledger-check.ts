import { eq } from "drizzle-orm";
import { sealedSupplierMessages } from "@/lib/db/schema/payout-agent";
import { incidents, SEALED_BY_INCIDENT, sealedIncidents, sealedSuppliers, suppliers } from "@/lib/db/schema/payouts";
import { sealedPolicyVersions } from "@/lib/db/schema/policy";
import { sealedHalts } from "@/lib/db/schema/safety";
import type { Tx } from "@/lib/db/sql";
import { verifyTopic } from "@/lib/ledger/verify";
import type { Payouts } from "@/lib/payouts/context";
import { fingerprintFacts, type CaseFile } from "@/lib/payouts/incidents/facts";
import { isAsSealed } from "@/lib/ledger/seals";
import { refuseIfAny } from "@/lib/payouts/decide/refusals";
import { requireFresh } from "@/lib/payouts/orders/approvals";

const BY_INCIDENT = [...SEALED_BY_INCIDENT, sealedSupplierMessages];

/** The halt and the policy belong to no incident, yet decide whether its money moves. */
async function controlsProblem(tx: Tx, { engine }: Payouts): Promise<string | undefined> {
  if (!(await isAsSealed(engine, tx.sql, sealedHalts, 1))) return "The halt is not as the ledger left it.";
  const { version } = await engine.rules.within(tx);
  // The next version too: deleting the newest would bring a looser one back.
  for (const each of [version, version + 1]) {
    if (!(await isAsSealed(engine, tx.sql, sealedPolicyVersions, each)))
      return `Policy version ${each} is not as the ledger left it.`;
  }
  return undefined;
}

/** Whether this incident's rows are as the ledger left them. Empty when they are. */
export async function ledgerFaults(tx: Tx, payouts: Payouts, { incident }: CaseFile): Promise<string[]> {
  const { id, payee } = incident;
  const fault = await verifyTopic(payouts.engine, tx.sql, id, [
    { table: sealedIncidents, where: eq(incidents.id, id) },
    { table: sealedSuppliers, where: eq(suppliers.payee, payee) },
    ...BY_INCIDENT.map((table) => ({ table, where: eq(table.table.incidentId, id) })),
  ]);
  const problem = fault?.problem ?? (await controlsProblem(tx, payouts));
  return problem ? [`The ledger does not verify. ${problem} Run \`tripwire ledger verify\`.`] : [];
}

/** For the transaction that ends an invoice: the facts are still those that were read, and are genuine. */
export async function requireUnchanged(tx: Tx, payouts: Payouts, read: CaseFile, now: CaseFile): Promise<void> {
  requireFresh(fingerprintFacts(read, null), fingerprintFacts(now, null));
  refuseIfAny(await ledgerFaults(tx, payouts, now), "ledger_broken");
}
