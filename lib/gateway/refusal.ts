import { SECOND } from "@/lib/core/time";
import { receiptOf } from "@/lib/payments/receipts/receipt";
import type { Receipt } from "@/lib/payments/receipts/schema";
import type { Payment } from "@/lib/payments/state/payment";

const COME_BACK = "Send the same request again to collect its answer; it will not be paid twice.";

function explain({ status, steps, payment, response }: Receipt): string {
  const railSaid = [payment?.userMessage, payment?.error].filter(Boolean).join(" ");
  switch (status) {
    case "blocked":
      return `Tripwire did not pay. ${railSaid || steps.at(-1)?.reasons.join(" ")}`;
    case "pending_human":
      return `The payment is waiting for the owner. ${COME_BACK}`;
    case "pending_network":
      return `The payment is still being checked. ${COME_BACK}`;
    case "paying":
      return `The payment passed and is being made. ${COME_BACK}`;
    case "payment_unknown":
      return `The payment may have been made, and there is no answer to give. Do not pay again. ${railSaid}`.trim();
    case "approved":
      return `The payment was made, but the merchant's answer ${response ? "is not one that can be given" : "was lost"}. See the receipt.`;
  }
}

/** The body of the gateway's 402: a refusal, a wait, or an outcome with no answer to give. It holds no quote. */
export function refusalOf(payment: Payment): Record<string, string> {
  const receipt = receiptOf(payment, "agent");
  const { id, status, code = status === "approved" ? "no_answer" : status } = receipt;
  const { retryAt } = receipt;
  return { error: explain(receipt), code, status, id, receipt: `/api/receipts/${id}`, ...(retryAt && { retryAt }) };
}

export function secondsUntil(time: string, now: number): string {
  return String(Math.max(1, Math.ceil((Date.parse(time) - now) / SECOND)));
}
