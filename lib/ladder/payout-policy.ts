import type { z } from "zod";
import { strictObject } from "@/lib/common/validation";
import { usdSchema } from "@/lib/money/schema";

/** The policy's `payouts` block. Invoices count against these limits, not the agents' allowance and cap. */
export const payoutPolicySchema = strictObject({
  allowanceUsd: usdSchema.default(0),
  perInvoiceCapUsd: usdSchema.default(0),
});

export type PayoutPolicy = z.output<typeof payoutPolicySchema>;
