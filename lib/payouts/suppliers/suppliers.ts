import { and, eq } from "drizzle-orm";
import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { currencySchema } from "@/lib/core/money/currency";
import { faultsIn, optional, strictObject } from "@/lib/core/validation";
import { readPage } from "@/lib/db/paging";
import { ledgerEvents } from "@/lib/db/schema/ledger";
import { subjectOf } from "@/lib/ledger/chain";
import { latestEvents } from "@/lib/ledger/ledger";
import { isAsSealed } from "@/lib/ledger/seals";
import { incidents, sealedSuppliers, suppliers } from "@/lib/db/schema/payouts";
import type { Sql, Tx } from "@/lib/db/sql";
import { intentRequestSchema } from "@/lib/ladder/intent";
import { approvePayee } from "@/lib/payees/approved";
import { type Beneficiary, TRANSFER_METHODS, TRANSFER_REASONS, type TransferReason } from "@/lib/payouts/bank";
import type { Payouts } from "@/lib/payouts/context";
import { findSupplier } from "@/lib/payouts/incidents/case-file";
import { sameTerms, type Supplier } from "@/lib/payouts/incidents/facts";
import { parsePayee } from "@/lib/screening/payee";
import { IS_UNFINISHED } from "@/lib/payouts/incidents/records";

const PAGE = 100;

export const supplierSchema = strictObject({
  payee: z.string().trim().min(1).max(200).describe("The supplier's domain, as agents will name it."),
  name: intentRequestSchema.shape.payeeName,
  beneficiaryId: z
    .string()
    .trim()
    .regex(/^[\w-]{1,100}$/, "must be a beneficiary's id at Airwallex"),
  currency: z.string().trim().toUpperCase().pipe(currencySchema),
  method: z.string().trim().toUpperCase().pipe(z.enum(TRANSFER_METHODS)),
  transferReason: optional(z.enum(Object.keys(TRANSFER_REASONS) as TransferReason[])).describe(
    "What the bank is told that it is paid for.",
  ),
});

export type SupplierDraft = Omit<Supplier, "registeredAt">;

const invalid = faultsIn("The supplier");

function canonicalPayee({ engine }: Payouts, text: string): string {
  const parsed = parsePayee(text, engine.privateHosts);
  if ("problem" in parsed) throw invalid("payee", parsed.problem);
  return parsed.payee.id;
}

export async function requireSupplier(payouts: Payouts, payee: string): Promise<Supplier> {
  const supplier = await findSupplier(payouts.db.read, canonicalPayee(payouts, payee));
  if (!supplier) throw new TripwireError("not_found", `${payee} is not a registered supplier. Register it first.`);
  return supplier;
}

/**
 * Gives each supplier the key that its account has today, since release 0.1.0 stored none. Under the write lock, where
 * the bank cannot be asked, only that key shows that two suppliers share an account.
 */
export async function updateAccountKeys({ db, engine, ledger }: Payouts, listed: Beneficiary[]): Promise<void> {
  const keys = new Map(listed.map(({ fingerprint, accountKey }) => [fingerprint, accountKey]));
  async function outdated(sql: Sql): Promise<Supplier[]> {
    const rows = await sql.select().from(suppliers);
    return rows.flatMap((row) => {
      const accountKey = keys.get(row.bankFingerprint) ?? row.accountKey;
      return accountKey === row.accountKey ? [] : { ...row, accountKey };
    });
  }
  if ((await outdated(db.read)).length === 0) return;
  await db.write(async (tx) => {
    for (const row of await outdated(tx.sql)) {
      const { payee, accountKey } = row;
      if (!(await isAsSealed(engine, tx.sql, sealedSuppliers, payee))) continue;
      await tx.sql.update(suppliers).set({ accountKey }).where(eq(suppliers.payee, payee));
      await ledger.seal(tx, sealedSuppliers, row, { type: "supplier.keyed", actor: "system", data: { payee } });
    }
  });
}

/** Reads the account from the bank, so that what the owner confirms is what gets pinned. */
export async function draftSupplier(payouts: Payouts, input: z.output<typeof supplierSchema>): Promise<SupplierDraft> {
  const payee = canonicalPayee(payouts, input.payee);
  const found = await payouts.bank.getBeneficiary(input.beneficiaryId);
  if (!found) throw invalid("beneficiaryId", "is not a beneficiary of this Airwallex account. Create it there first.");
  if ((found.currency ?? input.currency) !== input.currency)
    throw invalid("currency", `that account holds ${found.currency}`);
  if (!found.methods.includes(input.method))
    throw invalid("method", `that account takes ${found.methods.join(" or ")}`);
  const pinned = { accountKey: found.accountKey, bankFingerprint: found.fingerprint, account: found.account };
  return { ...input, ...pinned, payee, transferReason: input.transferReason ?? null };
}

/** The account that this supplier was last registered with, if the draft names another. Removing it first hides nothing. */
export async function accountReplacedBy({ db }: Payouts, draft: SupplierDraft): Promise<string | undefined> {
  const isAboutIt = eq(ledgerEvents.subject, subjectOf(sealedSuppliers, draft.payee));
  const [last] = await latestEvents(db.read, and(isAboutIt, eq(ledgerEvents.type, "supplier.registered")));
  const before = last && (JSON.parse(last.data) as SupplierDraft);
  return before && !sameTerms(before, draft) ? before.account : undefined;
}

async function reassessSoon(tx: Tx, payee: string): Promise<void> {
  const unended = and(eq(incidents.payee, payee), IS_UNFINISHED);
  await tx.sql.update(incidents).set({ dueAt: tx.now }).where(unended);
}

/** Registers a supplier, or corrects one. No transfer already approved follows it to the new account. */
export function registerSupplier(payouts: Payouts, draft: SupplierDraft, actor = "owner"): Promise<Supplier> {
  return payouts.db.write(async (tx) => {
    const values = { ...draft, registeredAt: tx.now };
    const saving = tx.sql.insert(suppliers).values(values).onConflictDoUpdate({ target: suppliers.payee, set: values });
    const row = await saving.returning().get();
    await payouts.ledger.seal(tx, sealedSuppliers, row, { type: "supplier.registered", actor, data: draft });
    await approvePayee(payouts, tx, row, actor);
    await reassessSoon(tx, row.payee);
    return row;
  });
}

/** Nothing more is sent to it. Its transfers on their way are still followed. */
export async function removeSupplier(payouts: Payouts, name: string, actor = "owner"): Promise<void> {
  const { payee } = await requireSupplier(payouts, name);
  await payouts.db.write(async (tx) => {
    await tx.sql.delete(suppliers).where(eq(suppliers.payee, payee));
    await payouts.ledger.sealRemoval(tx, sealedSuppliers, payee, { type: "supplier.removed", actor, data: { payee } });
    await reassessSoon(tx, payee);
  });
}

export async function listSuppliers(
  { db }: Payouts,
  cursor = "",
): Promise<{ suppliers: Supplier[]; nextCursor: string | null }> {
  const keyset = { by: suppliers.payee, cursorOf: ({ payee }: Supplier) => payee, after: cursor, limit: PAGE };
  const { items, nextCursor } = await readPage(db.read.select().from(suppliers), keyset);
  return { suppliers: items, nextCursor };
}

export async function listSupplierPayees({ db }: Payouts): Promise<string[]> {
  return (await db.read.select({ payee: suppliers.payee }).from(suppliers)).map(({ payee }) => payee);
}
