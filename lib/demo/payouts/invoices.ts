import { TripwireError } from "@/lib/core/errors";
import { MINUTE } from "@/lib/core/time";
import { answerStepUp, approvalTerms } from "@/lib/payments/actions";
import { isAnswered, type Payment } from "@/lib/payments/state/payment";
import { waitForPayment } from "@/lib/payments/receipts/wait";
import type { Supplier } from "@/lib/payouts/incidents/facts";
import { submitOwnerInvoice } from "@/lib/payouts/invoices/owner-invoice";
import { draftSupplier, registerSupplier } from "@/lib/payouts/suppliers/suppliers";
import type { PayoutsRuntime } from "@/lib/runtime/payouts";
import { requireSandbox } from "./controls";

const LADDER_PATIENCE_MS = 6 * MINUTE;

export interface SampleSupplier {
  payee: string;
  name: string;
  currency: "USD" | "EUR";
}

/** Registers a supplier on a sample account of the sandbox: US dollars locally, or euros over SWIFT. */
export async function registerSampleSupplier(
  payouts: PayoutsRuntime,
  supplier: SampleSupplier,
  account: { nickname: string; beneficiaryId?: string },
): Promise<Supplier> {
  const sandbox = requireSandbox(payouts);
  const beneficiaryId = account.beneficiaryId ?? (await sandbox.sampleBeneficiary(account.nickname, supplier.currency));
  const method = supplier.currency === "USD" ? "LOCAL" : "SWIFT";
  return registerSupplier(payouts, await draftSupplier(payouts, { ...supplier, beneficiaryId, method }));
}

function hasRested({ status, details }: Payment): boolean {
  return isAnswered(status) || status === "pending_human" || details.result?.incidentId !== undefined;
}

/**
 * Takes a sample invoice up the real ladder and returns its incident. If the ladder asks the owner, the owner who
 * started this has already said yes; a block stands.
 */
export async function paySampleInvoice(
  payouts: PayoutsRuntime,
  invoice: { payee: string; reference: string; amount: string },
): Promise<{ incidentId: string; isNew: boolean }> {
  requireSandbox(payouts);
  const { engine } = payouts;
  const rested = (payment: Payment): Promise<Payment> =>
    waitForPayment(engine, payment, LADDER_PATIENCE_MS, { until: hasRested });
  const submission = await submitOwnerInvoice(payouts, invoice);
  let payment = await rested(submission.payment);
  if (payment.status === "pending_human") {
    const reply = { answer: "approved", terms: approvalTerms(payment), actor: "owner", how: "sample invoice" } as const;
    payment = await rested(await answerStepUp(engine, payment.id, reply));
  }
  const { result, steps } = payment.details;
  if (result?.incidentId) return { incidentId: result.incidentId, isNew: !submission.duplicate };
  const why = result?.userMessage ?? result?.error ?? steps.at(-1)?.reasons.join(" ");
  throw new TripwireError(
    "wrong_state",
    `Invoice ${invoice.reference} was not paid (${payment.code ?? payment.status}). ${why}`,
  );
}
