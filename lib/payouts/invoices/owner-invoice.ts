import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { currencySchema, parseMinor } from "@/lib/core/money/currency";
import { toUsd } from "@/lib/core/money/usd";
import { optional, parseInput, strictObject } from "@/lib/core/validation";
import type { Person } from "@/lib/identity/principal";
import { intentRequestSchema, invoiceSchema } from "@/lib/ladder/intent";
import { type Submission, submitIntent } from "@/lib/payments/lifecycle";
import { placeOfInvoice, sameInvoice } from "@/lib/payments/phases/submit";
import type { Payment } from "@/lib/payments/state/payment";
import type { Payouts } from "@/lib/payouts/context";
import { requireSupplier } from "@/lib/payouts/suppliers/suppliers";
import { plainTime } from "@/lib/payouts/decide/blockers";
import { describeAmount, plainInvoiceKey } from "./invoices";
import { valueInMicros } from "./value";

/** Room for the rate to move while the invoice is being checked. Only the price that was read is counted. */
const RATE_HEADROOM = 1.02;

export const ownerInvoiceSchema = strictObject({
  payee: z.string().trim().min(1).max(200).describe("A registered supplier."),
  reference: invoiceSchema.shape.reference,
  amount: invoiceSchema.shape.amount.describe("In the supplier's currency."),
  currency: optional(currencySchema).describe("If given, the invoice is refused unless the supplier is paid in it."),
  purpose: optional(z.string().trim().max(400)),
});

/** The payment that already holds this invoice's reference, whoever submitted it. */
export async function findEntered(
  { db }: Payouts,
  payee: string,
  invoice: { reference: string; amount: string; currency: string },
): Promise<{ payment: Payment; conflict?: string } | undefined> {
  const { holder: payment } = await placeOfInvoice(db.read, plainInvoiceKey(payee, invoice.reference), { invoice });
  const earlier = payment?.intent.invoice;
  if (!payment || !earlier) return undefined;
  if (sameInvoice(payment.intent, { invoice })) return { payment };
  const when = plainTime(payment.createdAt);
  return {
    payment,
    conflict: `Invoice ${earlier.reference} was entered on ${when} for ${describeAmount(earlier)}. Withdraw that one first, or give this one a reference of its own.`,
  };
}

/** The owner's own invoice climbs the same ladder, and counts against the same limits, as an agent's. */
export async function submitOwnerInvoice(
  payouts: Payouts,
  input: z.output<typeof ownerInvoiceSchema>,
  by?: Person,
): Promise<Submission> {
  const { payee, name, currency } = await requireSupplier(payouts, input.payee);
  const { reference, amount } = input;
  if (input.currency && input.currency !== currency)
    throw new TripwireError("wrong_state", `${name} is paid in ${currency}, not ${input.currency}. Check the amount.`);
  const minor = parseMinor(amount, currency);
  if (!minor)
    throw new TripwireError("invalid_request", `${amount} has more decimals than ${currency} does. Round it.`);
  const entered = await findEntered(payouts, payee, { reference, amount, currency });
  if (entered?.conflict) throw new TripwireError("wrong_state", entered.conflict);
  if (entered) return { payment: entered.payment, duplicate: true };

  const valueMicros = await valueInMicros(payouts.bank, { minor, currency });
  const purpose = input.purpose || `Invoice ${reference} from ${name}`;
  const intent = {
    agentTask: `Pay this supplier invoice: ${purpose}`,
    payee,
    payeeName: name,
    amountUsd: currency === "USD" ? toUsd(valueMicros) : Math.ceil(toUsd(valueMicros) * RATE_HEADROOM * 100) / 100,
    category: "supplier invoice",
    purpose,
    invoice: { reference, amount, currency },
  };
  return submitIntent(payouts.engine, parseInput(intentRequestSchema, intent, "The invoice"), "owner", undefined, by);
}
