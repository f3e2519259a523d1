import { randomBytes } from "node:crypto";
import { x402RailFrom } from "@/lib/adapters/x402/rail";
import { signedRequestSchema } from "@/lib/adapters/x402/signed-request";
import type { Clock } from "@/lib/core/time";
import type { Merchants } from "@/lib/payments/merchants";
import type { PreparedPayment, Rail } from "@/lib/payments/rail";
import { isMockMerchant, MOCK_NETWORK } from "./merchants/merchants";
import { createMockRail } from "./rail";

/** Pays the mock merchants by the real x402 rail, with a throwaway key. Any other payee has no merchant to call. */
export function createDemoRail(merchants: Merchants, clock: Clock): Rail {
  const unquoted = createMockRail();
  const privateKey = `0x${randomBytes(32).toString("hex")}` as const;
  const x402 = x402RailFrom({ merchants, clock, privateKey, networks: [MOCK_NETWORK], dataDir: "" });
  const railOf = ({ request }: PreparedPayment): Rail =>
    signedRequestSchema.safeParse(request).success ? x402 : unquoted;
  return {
    ...unquoted,
    quotes: ({ request }) => isMockMerchant(request?.url),
    quote: x402.quote,
    prepare: (clearance) => (clearance.quote ? x402 : unquoted).prepare(clearance),
    send: (prepared, attempt, content) => railOf(prepared).send(prepared, attempt, content),
    lookup: (prepared, context) => railOf(prepared).lookup(prepared, context),
  };
}
