import { z } from "zod";
import { MINUTE } from "@/lib/core/time";
import { strictObject } from "@/lib/core/validation";
import { type Currency, currencySchema, isCurrency, parseMinor } from "@/lib/core/money/currency";
import { usdSchema } from "@/lib/core/money/schema";

const reserveFloorsSchema = z.record(z.string(), z.number().min(0)).superRefine((floors, context) => {
  for (const [currency, amount] of Object.entries(floors)) {
    const complain = (message: string): void => context.addIssue({ code: "custom", path: [currency], message });
    if (!isCurrency(currency)) complain("is not a currency that Tripwire pays in; use a code such as EUR");
    else if (parseMinor(amount, currency) === undefined) complain(`is not an amount of ${currency}`);
  }
});

/** The policy's `payouts` block. Invoices count against these limits, not the agents' allowance and cap. */
export const payoutPolicySchema = strictObject({
  allowanceUsd: usdSchema.default(0),
  perInvoiceCapUsd: usdSchema.default(0),
  /** A dearer invoice is replaced only by the owner. */
  autoReplaceLimitUsd: usdSchema.default(5000),
  maxAutoReplacements: z.int().min(0).max(10).default(2),
  /** How long a transfer may be on its way before the owner is asked. */
  settlementWindowHours: z.number().positive().max(720).default(48),
  /** In minor units of the currency bought: 25000 is €250. */
  autoConvertLimitMinor: z.int().min(0).default(25_000),
  maxRateDriftBps: z.int().min(0).max(1000).default(50),
  maxQuoteAgeMs: z
    .int()
    .min(1000)
    .max(15 * MINUTE)
    .default(5 * MINUTE),
  /** Who pays the banks along a SWIFT transfer's way. PAYER, unless given, so that the supplier gets it all. */
  swiftCharges: z.enum(["PAYER", "SHARED"]).optional(),
  /** What each wallet keeps, in major units: `{"EUR": 1000}`. */
  reserveFloors: reserveFloorsSchema.default({}),
  /** The wallets that may be sold to fund a replacement, in order. */
  fundingSources: z.array(currencySchema).max(10).default(["USD"]),
});

export type PayoutPolicy = z.output<typeof payoutPolicySchema>;

export const DEMO_PAYOUT_POLICY: z.input<typeof payoutPolicySchema> = {
  allowanceUsd: 50_000,
  perInvoiceCapUsd: 10_000,
  reserveFloors: { USD: 5000, EUR: 1000, GBP: 1000 },
  fundingSources: ["USD", "GBP"],
};

export function floorMinorOf({ reserveFloors }: PayoutPolicy, currency: Currency): number {
  return parseMinor(reserveFloors[currency] ?? 0, currency) ?? 0;
}
