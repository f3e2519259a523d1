import { z } from "zod";
import { type Code, effectOf, labelOf, meaningOf } from "@/lib/ladder/codes";
import type { Receipt } from "@/lib/payments/receipts/schema";
import type { STATUS_LOOKS } from "./badges";

const lookalikeEvidence = z.object({ lookalike_payee: z.object({ resembles: z.string() }) });

export function statusOf({ status, code, amounts, waitsForResume, payment }: Receipt): keyof typeof STATUS_LOOKS {
  if (amounts.returnedUsd !== undefined) return "returned";
  if (payment?.errorCode === "nothing_charged" || (payment && code === "nothing_to_pay")) return "no_charge";
  if (status !== "blocked" && payment?.errorCode === "not_sent") return "not_sent";
  if (waitsForResume && status === "pending_network") return "parked";
  // An invoice stays approved while a replacement for its returned transfer is on its way.
  return status === "approved" && amounts.paidUsd === undefined ? "paying" : status;
}

/** The codes that sent it up the ladder. */
export function flagsOf({ steps }: Receipt): Code[] {
  return [...new Set(steps.flatMap((step) => step.codes))].filter((code) => effectOf(code) !== "block");
}

/** In a few words, why it is blocked or waiting. */
export function whyOf(receipt: Receipt): string | undefined {
  if (receipt.code) return labelOf(receipt.code);
  if (receipt.status !== "pending_human") return undefined;
  const flags = flagsOf(receipt);
  const flag = flags.find((code) => effectOf(code) !== "flag") ?? flags[0];
  return flag ? labelOf(flag) : "The checks could not pass it";
}

/** Why it reached the owner: the last rung's leading reason, then the rest from the bottom of the ladder up. */
export function reasonsForAsking({ steps }: Receipt): string[] {
  const escalations = steps.filter((step) => step.outcome === "escalate");
  const deciding = escalations.at(-1)?.reasons.slice(0, 1) ?? [];
  return [...new Set([...deciding, ...escalations.flatMap((step) => step.reasons)])];
}

/** The known payee that this one looks like. */
export function resembledBy({ steps }: Receipt): string | undefined {
  return steps.flatMap((step) => lookalikeEvidence.safeParse(step.detail).data?.lookalike_payee.resembles ?? [])[0];
}

export const isAlarming = (code: Code): boolean => meaningOf(code).alarming ?? false;

const similarEvidence = z.object({ similar_invoice: z.object({ paymentId: z.string() }) });

/** The payment of the invoice that this one resembles. */
export function similarInvoiceIn({ detail }: Receipt["steps"][number]): string | undefined {
  return similarEvidence.safeParse(detail).data?.similar_invoice.paymentId;
}
