import { and, eq, inArray, ne, or, type SQL } from "drizzle-orm";
import { DAY } from "@/lib/core/time";
import { attempts, incidents, suppliers } from "@/lib/db/schema/payouts";
import type { Sql } from "@/lib/db/sql";
import { referenceKeyOf } from "@/lib/ladder/candidate";
import type { Beneficiary, ListedTransfer } from "@/lib/payouts/bank";
import { readCaseFile, withCaseFile } from "@/lib/payouts/incidents/case-file";
import type { Payouts } from "@/lib/payouts/context";
import {
  type Attempt,
  type BankTerms,
  type CaseFile,
  lateArrivals,
  type Incident,
} from "@/lib/payouts/incidents/facts";
import { handToOwner, hasReferenceLike } from "@/lib/payouts/incidents/records";
import { holdsInvoice } from "@/lib/payouts/orders/statuses";
import { updateAccountKeys } from "@/lib/payouts/suppliers/suppliers";

/** How far before an invoice arrived a payment of it made by hand is looked for. */
const LOOKBACK_MS = 45 * DAY;

interface DuplicateInvoice {
  attempt: Attempt;
  description: string;
}

function isMadeBy({ state, transferId, requestId }: Attempt, transfer: ListedTransfer): boolean {
  return transferId === transfer.id || (state === "intent" && requestId === transfer.requestId);
}

function accountsOf({ incident, attempts, supplier }: CaseFile): BankTerms[] {
  return [...attempts, supplier ?? incident];
}

/** The bank lists transfers by beneficiary id, and one account may have several. */
function idsOfAccounts(all: Beneficiary[], file: CaseFile): string[] {
  const own = accountsOf(file).map(({ beneficiaryId }) => beneficiaryId);
  const keys = all.filter(({ id }) => own.includes(id)).map(({ accountKey }) => accountKey);
  return [...new Set([...own, ...all.filter(({ accountKey }) => keys.includes(accountKey)).map(({ id }) => id)])];
}

/** INV-1-23 beside INV-12-3: the owner has said that they are two invoices, so one's transfer is no stray of the other. */
async function attemptsOfLookalikes(sql: Sql, { payee, reference, referenceKey }: Incident): Promise<Attempt[]> {
  const rows = await sql
    .select({ attempt: attempts })
    .from(incidents)
    .innerJoin(attempts, eq(attempts.incidentId, incidents.id))
    .where(and(eq(incidents.payee, payee), hasReferenceLike(reference), ne(incidents.referenceKey, referenceKey)));
  return rows.map(({ attempt }) => attempt);
}

/**
 * Transfers of this invoice to the same account under another supplier's name. They are known here from the moment
 * they are approved, which is before the bank lists them, and whichever beneficiary id they go to.
 */
export async function findDuplicateInvoices(sql: Sql, file: CaseFile): Promise<DuplicateInvoice[]> {
  const { payee, reference } = file.incident;
  const accountKey = file.supplier?.accountKey;
  const twins = accountKey ? await sql.select().from(suppliers).where(eq(suppliers.accountKey, accountKey)) : [];
  const sharesAccount = (table: typeof suppliers | typeof attempts): SQL | undefined =>
    or(
      ...[...accountsOf(file), ...twins].flatMap(({ beneficiaryId, bankFingerprint }) => [
        eq(table.beneficiaryId, beneficiaryId),
        eq(table.bankFingerprint, bankFingerprint),
      ]),
    );
  const otherNames = sql
    .select({ payee: suppliers.payee })
    .from(suppliers)
    .where(and(ne(suppliers.payee, payee), sharesAccount(suppliers)));
  const rows = await sql
    .select({ name: incidents.payee, attempt: attempts })
    .from(incidents)
    .innerJoin(attempts, eq(attempts.incidentId, incidents.id))
    .where(and(inArray(incidents.payee, otherNames), hasReferenceLike(reference), sharesAccount(attempts)));
  return rows
    .filter(({ attempt }) => holdsInvoice(attempt.state) || lateArrivals({ attempts: [attempt] }).length > 0)
    .map(({ name, attempt }) => ({
      attempt,
      description: `${name} has the same bank account, and a transfer with this invoice's reference.`,
    }));
}

/**
 * Describes each transfer under this invoice's reference that is not one of its attempts, or only those made `since`.
 * The bank cannot filter by reference, so the supplier's recent transfers are listed and matched here.
 */
export async function findUnmatchedTransfers(payouts: Payouts, file: CaseFile, since?: number): Promise<string[]> {
  const { incident } = file;
  const beneficiaries = await payouts.bank.listBeneficiaries();
  await updateAccountKeys(payouts, beneficiaries);
  const from = since ?? incident.createdAt - LOOKBACK_MS;
  const listed = await Promise.all(idsOfAccounts(beneficiaries, file).map((id) => payouts.bank.transfersTo(id, from)));
  // Read after the list, which may hold a transfer that another worker has made meanwhile.
  const current = await readCaseFile(payouts, incident.id);
  const duplicates = await findDuplicateInvoices(payouts.db.read, current);
  const known = [
    ...current.attempts,
    ...(await attemptsOfLookalikes(payouts.db.read, incident)),
    ...duplicates.map(({ attempt }) => attempt),
  ];
  const key = referenceKeyOf(incident.reference);
  const unknown = listed
    .flat()
    .filter(({ status, reference }) => status !== "CANCELLED" && referenceKeyOf(reference) === key)
    .filter((transfer) => !known.some((attempt) => isMadeBy(attempt, transfer)))
    .map(
      ({ shortReference }) =>
        `Transfer ${shortReference} has this invoice's reference, and Tripwire did not make it for this incident.`,
    );
  const recentDuplicates = duplicates.filter(({ attempt }) => attempt.createdAt >= (since ?? 0));
  return [...unknown, ...recentDuplicates.map(({ description }) => description)].sort();
}

/** Comes before any transfer or conversion: the invoice may have been paid by hand, or before a restore. */
export async function escalateUnmatched(payouts: Payouts, file: CaseFile, since?: number): Promise<string[]> {
  const unmatched = await findUnmatchedTransfers(payouts, file, since);
  if (unmatched.length === 0) return unmatched;
  const reason = `it may have been paid another way. ${unmatched.join(" ")}`;
  await withCaseFile(payouts, file.incident.id, (tx, { incident }) => handToOwner(tx, payouts, incident, reason));
  return unmatched;
}
