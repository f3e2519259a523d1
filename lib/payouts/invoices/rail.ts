import { messageOf } from "@/lib/core/errors";
import type { Json } from "@/lib/core/json";
import type { Code, Finding } from "@/lib/ladder/codes";
import { formatMoney, parseMinor } from "@/lib/core/money/currency";
import { formatUsd } from "@/lib/core/money/usd";
import type { Order, Preparation, Quote, Rail, RailOutcome } from "@/lib/payments/rail";
import { findSupplier, readCaseFile } from "@/lib/payouts/incidents/case-file";
import type { Payouts } from "@/lib/payouts/context";
import { type BankTerms, sameTerms, type Supplier, termsOf } from "@/lib/payouts/incidents/facts";
import { type ClearedInvoice, findSimilar, incidentIdOf, type Invoice } from "./invoices";
import { outcomeOf } from "./receipts";
import { payInvoice } from "@/lib/payouts/lifecycle";
import { valueInMicros } from "./value";

type Refused = { state: "refused"; finding: Finding };
type Matched = { invoice: Invoice; supplier: Supplier } | Refused;

const fault = (code: Code, reason: string): Refused => ({ state: "refused", finding: { code, reason } });

function notPrepared(errorCode: string, userMessage: string): Preparation {
  return { state: "refused", errorCode, userMessage };
}

async function matchSupplier({ db }: Payouts, { paymentId, payee, invoice }: Order): Promise<Matched> {
  const supplier = await findSupplier(db.read, payee);
  if (!supplier || !invoice) {
    const reason = `${payee} is not a registered supplier. The owner registers one on the Payouts page.`;
    return fault("rail_not_configured", reason);
  }
  const { currency } = supplier;
  if (invoice.currency !== currency)
    return fault("payment_failed", `${payee} is paid in ${currency}, not ${invoice.currency}.`);
  const minor = parseMinor(invoice.amount, currency);
  if (!minor) return fault("payment_failed", `${invoice.amount} has more decimals than ${currency} does.`);
  return { supplier, invoice: { paymentId, payee, reference: invoice.reference, amount: { minor, currency } } };
}

async function quote(payouts: Payouts, order: Order): Promise<Quote> {
  const matched = await matchSupplier(payouts, order);
  if ("finding" in matched) return matched;
  const { invoice, supplier } = matched;
  const findings = await findSimilar(payouts, invoice);
  try {
    if ((await payouts.bank.getBeneficiary(supplier.beneficiaryId))?.fingerprint !== supplier.bankFingerprint) {
      const reason = `${supplier.payee}'s bank details have changed at the bank. The owner must check them and register it again.`;
      return fault("payment_failed", reason);
    }
    return {
      state: "priced",
      priceMicros: await valueInMicros(payouts.bank, invoice.amount),
      binding: true,
      payTo: [],
      summary: { invoice: invoice.reference, amount: formatMoney(invoice.amount), method: supplier.method },
      findings,
      terms: { ...termsOf(supplier) },
    };
  } catch (error) {
    return { state: "unreadable", reason: [messageOf(error), ...findings.map(({ reason }) => reason)].join(" ") };
  }
}

/** An invoice may wait days for the owner, so the supplier and the rate are read again. */
async function prepare(payouts: Payouts, order: Order, checked: Quote | undefined): Promise<Preparation> {
  const matched = await matchSupplier(payouts, order);
  if ("finding" in matched) return notPrepared("supplier_changed", matched.finding.reason);
  const { invoice, supplier } = matched;
  if (checked?.state === "priced" && !sameTerms(checked.terms as BankTerms, supplier)) {
    const why = "The supplier's bank details changed after the invoice was checked. Submit it again.";
    return notPrepared("supplier_changed", why);
  }
  const valueMicros = await valueInMicros(payouts.bank, invoice.amount);
  if (valueMicros > order.maxMicros) {
    const why = `The invoice now costs ${formatUsd(valueMicros)}, more than ${formatUsd(order.maxMicros)}.`;
    return notPrepared("price_above_amount", why);
  }
  const cleared: ClearedInvoice = { ...invoice, ...termsOf(supplier), supplierName: supplier.name, valueMicros };
  return { state: "ready", sign: () => ({ request: cleared as unknown as Json, callLandsWithinMs: 0 }) };
}

async function reportOn(payouts: Payouts, incidentId: string | undefined): Promise<RailOutcome> {
  return incidentId ? outcomeOf(await readCaseFile(payouts, incidentId)) : { state: "unknown" };
}

/** Pays intents that carry an invoice. From `send` on, `lifecycle.ts` has the invoice. */
export function invoiceRail(payouts: Payouts): Rail {
  return {
    name: payouts.bank.name,
    mode: payouts.bank.mode,
    resendIsSafe: true,
    quote: (order) => quote(payouts, order),
    prepare: (clearance) => prepare(payouts, clearance.order, clearance.quote),

    async send({ request }) {
      return reportOn(payouts, await payInvoice(payouts, request as unknown as ClearedInvoice));
    },

    async lookup({ request }) {
      return reportOn(payouts, await incidentIdOf(payouts.db.read, (request as unknown as ClearedInvoice).paymentId));
    },
  };
}
