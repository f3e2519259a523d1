import { z } from "zod";
import { isTripwireError } from "@/lib/core/errors";
import { strictObject } from "@/lib/core/validation";
import type { Person } from "@/lib/identity/principal";
import type { Payouts } from "@/lib/payouts/context";
import { ownerInvoiceSchema, submitOwnerInvoice } from "@/lib/payouts/invoices/owner-invoice";
import { MAX_IMPORT_ROWS } from "./sheet";

export const importSchema = strictObject({ invoices: z.array(ownerInvoiceSchema).min(1).max(MAX_IMPORT_ROWS) });

export interface Imported {
  payee: string;
  reference: string;
  /** An entered invoice is still climbing the ladder. */
  outcome: "entered" | "duplicate" | "blocked" | "failed";
  paymentId?: string;
  reason?: string;
}

/** Enters each as the owner would by hand. One that fails does not stop the rest, and sending them all again is safe. */
export async function importInvoices(
  payouts: Payouts,
  { invoices }: z.output<typeof importSchema>,
  by: Person,
): Promise<Imported[]> {
  const results: Imported[] = [];
  for (const invoice of invoices) {
    const named = { payee: invoice.payee, reference: invoice.reference };
    try {
      const { payment, duplicate } = await submitOwnerInvoice(payouts, invoice, by);
      const isBlocked = payment.status === "blocked";
      const reason = isBlocked ? payment.details.steps.at(-1)?.reasons.join(" ") : undefined;
      const fresh = isBlocked ? "blocked" : "entered";
      results.push({ ...named, outcome: duplicate ? "duplicate" : fresh, paymentId: payment.id, reason });
    } catch (error) {
      if (!isTripwireError(error)) throw error;
      results.push({ ...named, outcome: "failed", reason: error.message });
    }
  }
  return results;
}
