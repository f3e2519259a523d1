import { z } from "zod";
import { isJsonObject } from "@/lib/adapters/x402/offers/offer";
import type { Carrier } from "./carried";

const idSchema = z.string().max(500);

/** A task, or an event about one. */
const updateSchema = z.object({
  id: idSchema.optional(),
  taskId: idSchema.optional(),
  contextId: idSchema.optional(),
  status: z.object({
    state: z.string(),
    message: z.object({ metadata: z.record(z.string(), z.json()).optional() }).optional(),
  }),
});

/** The quote is a task that waits for input. The payment is a further message in that task. */
export const a2a: Carrier = {
  read(result) {
    const update = updateSchema.safeParse(result).data;
    if (!update) return result.kind === "artifact-update" ? undefined : {};
    const { id, taskId = id, contextId, status } = update;
    const {
      "x402.payment.status": paymentStatus,
      "x402.payment.required": quote,
      "x402.payment.receipts": receipts,
      "x402.payment.error": error,
    } = status.message?.metadata ?? {};
    if (status.state === "input-required" && paymentStatus === "payment-required" && isJsonObject(quote) && taskId)
      return { demand: { quote, thread: { taskId, ...(contextId && { contextId }) } } };

    // A task lists every attempt to pay for it, and this one is the last.
    const receipt = Array.isArray(receipts) ? receipts.filter(isJsonObject).at(-1) : undefined;
    if (paymentStatus === "payment-failed") return { receipt, complaint: typeof error === "string" ? error : "" };
    return receipt || !["submitted", "working"].includes(status.state) ? { receipt } : undefined;
  },

  withPayment: ({ message, ...params }, payment, thread, messageId) => ({
    ...params,
    message: {
      kind: "message",
      role: "user",
      messageId,
      ...thread,
      parts: [{ kind: "text", text: "Payment is attached." }],
      metadata: { ...message?.metadata, "x402.payment.status": "payment-submitted", "x402.payment.payload": payment },
    },
  }),

  headers: { "x-a2a-extensions": "https://github.com/google-a2a/a2a-x402/v0.1" },
};
