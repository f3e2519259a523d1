import { and, desc, eq, gte, lt, ne, or, type SQL } from "drizzle-orm";
import { DAY, isoTime } from "@/lib/core/time";
import { payments } from "@/lib/db/schema/payments";
import { incidents, invoiceSightings, sealedInvoiceSightings } from "@/lib/db/schema/payouts";
import type { Sql, Tx } from "@/lib/db/sql";
import { referenceKeyOf } from "@/lib/ladder/candidate";
import type { Finding } from "@/lib/ladder/codes";
import { formatMoney, isCurrency, type Money, parseMinor } from "@/lib/core/money/currency";
import type { Micros } from "@/lib/core/money/usd";
import { findByInvoice } from "@/lib/payments/state/rows";
import type { Payouts } from "@/lib/payouts/context";
import type { BankTerms } from "@/lib/payouts/incidents/facts";
import { insertSealed, hasReferenceLike } from "@/lib/payouts/incidents/records";
import { payeeOf } from "@/lib/screening/payee";

const SIMILAR_WITHIN_MS = 45 * DAY;

export interface Invoice {
  paymentId: string;
  payee: string;
  reference: string;
  amount: Money;
}

/** An invoice that the ladder has passed, with the account that was checked. */
export interface ClearedInvoice extends Invoice, BankTerms {
  supplierName: string;
  valueMicros: Micros;
}

export function plainInvoiceKey(payee: string, reference: string): string {
  return `${payeeOf(payee).group} ${referenceKeyOf(reference)}`;
}

export async function incidentIdOf(sql: Sql, paymentId: string): Promise<string | undefined> {
  const [row] = await sql.select({ id: incidents.id }).from(incidents).where(eq(incidents.paymentId, paymentId));
  return row?.id;
}

async function sight(tx: Tx, payouts: Payouts, { amount, ...invoice }: Invoice): Promise<number> {
  const [known] = await tx.sql.select().from(invoiceSightings).where(eq(invoiceSightings.paymentId, invoice.paymentId));
  if (known) return known.seq;
  const values = { ...invoice, amountMinor: amount.minor, currency: amount.currency, at: tx.now };
  const event = { type: "invoice.seen", actor: "system", data: { paymentId: invoice.paymentId } };
  return (await insertSealed(tx, payouts, sealedInvoiceSightings, values, event)).seq;
}

const SIGHTING = {
  paymentId: invoiceSightings.paymentId,
  reference: invoiceSightings.reference,
  at: invoiceSightings.at,
};

function billedSame(payee: string, amount: Money, beforeSeq: number | undefined): SQL | undefined {
  return and(
    eq(invoiceSightings.payee, payee),
    eq(invoiceSightings.currency, amount.currency),
    eq(invoiceSightings.amountMinor, amount.minor),
    beforeSeq === undefined ? undefined : lt(invoiceSightings.seq, beforeSeq),
  );
}

async function sameAmountBefore(tx: Tx, { payee, amount }: Invoice, seq: number): Promise<Finding[]> {
  const [earlier] = await tx.sql
    .select({ ...SIGHTING, incidentId: incidents.id })
    .from(invoiceSightings)
    .innerJoin(payments, eq(payments.id, invoiceSightings.paymentId))
    .leftJoin(incidents, eq(incidents.paymentId, invoiceSightings.paymentId))
    .where(
      and(
        billedSame(payee, amount, seq),
        gte(invoiceSightings.at, tx.now - SIMILAR_WITHIN_MS),
        // A withdrawn invoice still counts: it may have been settled some other way.
        or(ne(payments.status, "blocked"), eq(incidents.state, "withdrawn")),
      ),
    )
    .orderBy(desc(invoiceSightings.at))
    .limit(1);
  if (!earlier) return [];
  const reason = `${payee} also billed ${formatMoney(amount)} as ${earlier.reference} on ${isoTime(earlier.at).slice(0, 10)}.`;
  return [{ code: "similar_invoice", reason, evidence: { ...earlier, amount: formatMoney(amount) } }];
}

/** The letters and the numbers of a reference, less the leading zeros that a spreadsheet drops. */
function partsOf(reference: string): { letters: string; numbers: string } {
  const numbers = reference.normalize("NFKC").match(/\p{N}+/gu) ?? [];
  return {
    letters: referenceKeyOf(reference).replace(/\p{N}/gu, ""),
    numbers: numbers.map((number) => number.replace(/^0+(?=.)/, "")).join("-"),
  };
}

/** INV-0042 is also written INV-42, and 42. */
function isRespelling(one: string, other: string): boolean {
  const [a, b] = [partsOf(one), partsOf(other)];
  const sameSeries = a.letters === b.letters || !a.letters || !b.letters;
  return referenceKeyOf(one) === referenceKeyOf(other) || (sameSeries && a.numbers !== "" && a.numbers === b.numbers);
}

/** An invoice of any age, paid or still standing, with this amount and this number in another spelling. */
export async function findRespelt(
  sql: Sql,
  { payee, reference, amount }: Omit<Invoice, "paymentId">,
  beforeSeq?: number,
): Promise<{ paymentId: string; reference: string; at: number } | undefined> {
  const sameAmount = await sql
    .select(SIGHTING)
    .from(invoiceSightings)
    .innerJoin(payments, eq(payments.id, invoiceSightings.paymentId))
    .where(and(billedSame(payee, amount, beforeSeq), ne(payments.status, "blocked")));
  return sameAmount.find((earlier) => isRespelling(earlier.reference, reference));
}

async function sameReferenceBefore(sql: Sql, { paymentId, payee, reference }: Invoice): Promise<Finding[]> {
  const plainKey = plainInvoiceKey(payee, reference);
  const lookalike = await findByInvoice(sql, plainKey);
  if (lookalike?.intent.invoice && lookalike.id !== paymentId) {
    const other = { reference: lookalike.intent.invoice.reference, amount: describeAmount(lookalike.intent.invoice) };
    const reason = `Its reference differs only in punctuation from ${other.reference}, for ${other.amount}. Approve it only if they are two invoices.`;
    return [
      { code: "similar_invoice", reason, evidence: { ...other, paymentId: lookalike.id, at: lookalike.createdAt } },
    ];
  }
  const [earlier] = await sql
    .select({
      paymentId: incidents.paymentId,
      incidentId: incidents.id,
      reference: incidents.reference,
      at: incidents.createdAt,
      state: incidents.state,
    })
    .from(incidents)
    .where(and(eq(incidents.payee, payee), hasReferenceLike(reference)))
    .limit(1);
  if (!earlier) return [];
  const { state, ...evidence } = earlier;
  const reason = `Invoice ${earlier.reference} was submitted before${state === "withdrawn" ? ", and withdrawn" : ""}.`;
  return [{ code: "similar_invoice", reason, evidence }];
}

/** Noting this invoice and looking for another are one transaction, so of two that arrive together one sees the other. */
export function findSimilar(payouts: Payouts, invoice: Invoice): Promise<Finding[]> {
  return payouts.db.write(async (tx) => {
    const seq = await sight(tx, payouts, invoice);
    const twin = await findRespelt(tx.sql, invoice, seq);
    if (twin) {
      const amount = formatMoney(invoice.amount);
      const reason = `It looks like ${twin.reference} again, which was also for ${amount}. Approve it only if they are two invoices.`;
      return [{ code: "similar_invoice", reason, evidence: { ...twin, amount } }];
    }
    const sameReference = await sameReferenceBefore(tx.sql, invoice);
    return sameReference.length > 0 ? sameReference : sameAmountBefore(tx, invoice, seq);
  });
}

/** An intent's invoice may name a currency or an amount that its quote will refuse. */
export function describeAmount({ amount, currency }: { amount: string; currency: string }): string {
  const minor = isCurrency(currency) ? parseMinor(amount, currency) : undefined;
  return isCurrency(currency) && minor ? formatMoney({ minor, currency }) : `${currency} ${amount}`;
}
