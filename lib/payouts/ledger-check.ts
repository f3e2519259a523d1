import { eq } from "drizzle-orm";
import {
  attempts,
  bankEvents,
  certificates,
  conversions,
  fundingQuotes,
  incidents,
  sealedAttempts,
  sealedBankEvents,
  sealedCertificates,
  sealedConversions,
  sealedFundingQuotes,
  sealedIncidents,
  sealedSuppliers,
  suppliers,
} from "@/lib/db/schema/payouts";
import type { Tx } from "@/lib/db/sql";
import { verifyTopic } from "@/lib/ledger/verify";
import type { Payouts } from "./context";
import type { CaseFile } from "./facts";

/** Whether this incident's rows are as the ledger left them. Empty when they are. */
export async function ledgerFaults(tx: Tx, { firewall }: Payouts, { incident }: CaseFile): Promise<string[]> {
  const { id, payee } = incident;
  const fault = await verifyTopic(firewall, tx.sql, id, [
    { table: sealedIncidents, where: eq(incidents.id, id) },
    { table: sealedAttempts, where: eq(attempts.incidentId, id) },
    { table: sealedConversions, where: eq(conversions.incidentId, id) },
    { table: sealedSuppliers, where: eq(suppliers.payee, payee) },
    { table: sealedFundingQuotes, where: eq(fundingQuotes.incidentId, id) },
    { table: sealedCertificates, where: eq(certificates.incidentId, id) },
    { table: sealedBankEvents, where: eq(bankEvents.incidentId, id) },
  ]);
  return fault ? [`The ledger does not verify. ${fault.problem} Run \`tripwire ledger verify\`.`] : [];
}
