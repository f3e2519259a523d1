import { z } from "zod";
import { TripwireError } from "@/lib/core/errors";
import { parseMinor } from "@/lib/core/money/currency";
import { toUsd } from "@/lib/core/money/usd";
import { optional, parseInput, strictObject } from "@/lib/core/validation";
import type { Person } from "@/lib/identity/principal";
import { intentRequestSchema, invoiceSchema } from "@/lib/ladder/intent";
import { type Submission, submitIntent } from "@/lib/payments/lifecycle";
import type { Payouts } from "@/lib/payouts/context";
import { requireSupplier } from "@/lib/payouts/suppliers/suppliers";
import { valueInMicros } from "./rail";

/** Room for the rate to move while the invoice is being checked. Only the price that was read is counted. */
const RATE_HEADROOM = 1.02;

export const ownerInvoiceSchema = strictObject({
  payee: z.string().trim().min(1).max(200).describe("A registered supplier."),
  reference: invoiceSchema.shape.reference,
  amount: invoiceSchema.shape.amount.describe("In the supplier's currency."),
  purpose: optional(z.string().trim().max(400)),
});

/** The owner's own invoice climbs the same ladder, and counts against the same limits, as an agent's. */
export async function submitOwnerInvoice(
  payouts: Payouts,
  input: z.output<typeof ownerInvoiceSchema>,
  by?: Person,
): Promise<Submission> {
  const { payee, name, currency } = await requireSupplier(payouts, input.payee);
  const { reference, amount } = input;
  const minor = parseMinor(amount, currency);
  if (!minor)
    throw new TripwireError("invalid_request", `${amount} has more decimals than ${currency} does. Round it.`);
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
