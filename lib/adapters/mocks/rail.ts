import { z } from "zod";
import type { Rail } from "@/lib/payments/rail";

const requestSchema = z.object({ idempotencyKey: z.string(), amountMicros: z.number() });

/** Moves no money. The reference comes from the idempotency key, so a repeat is the same payment. */
export function createMockRail(): Rail {
  return {
    name: "Simulated rail",
    mode: "mock",
    resendIsSafe: true,
    prepare: async ({ order }) => ({
      state: "ready",
      sign: () => ({
        request: { idempotencyKey: order.idempotencyKey, amountMicros: order.maxMicros },
        callLandsWithinMs: 0,
      }),
    }),
    async send({ request }) {
      const { idempotencyKey, amountMicros } = requestSchema.parse(request);
      return { state: "paid", amountMicros, ref: `sim_${idempotencyKey}` };
    },
    // It keeps no books, so it can prove nothing after the fact.
    lookup: async () => ({ state: "unknown" }),
  };
}
