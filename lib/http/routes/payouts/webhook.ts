import { z } from "zod";
import { MAX_WEBHOOK_BYTES, WEBHOOK_PATH } from "@/lib/adapters/airwallex/webhook";
import { TripwireError } from "@/lib/core/errors";
import { clientAddress, type HeaderSource } from "@/lib/http/guards/client-address";
import { route } from "@/lib/http/route";
import type { EventOutcome } from "@/lib/payouts/orders/bank-events";
import { receiveDelivery, requirePayouts } from "@/lib/runtime/payouts";
import type { Runtime } from "@/lib/runtime/runtime";

export function checkSender({ config }: Runtime, address: string): void {
  const { sourceIps } = config.payouts.webhook;
  if (sourceIps.length === 0 || sourceIps.includes(address)) return;
  throw new TripwireError("forbidden", `${address} may not deliver webhooks. Add it to TRIPWIRE_WEBHOOK_SOURCE_IPS.`);
}

/** Airwallex retries whatever is not answered 200, so an event that is of no use gets a 200 too. */
export async function takeWebhook(
  runtime: Runtime,
  headers: HeaderSource,
  body: Uint8Array,
): Promise<{ outcome: EventOutcome }> {
  const delivery = { timestamp: headers.get("x-timestamp") ?? "", signature: headers.get("x-signature") ?? "", body };
  return { outcome: await receiveDelivery(requirePayouts(runtime), delivery) };
}

export const postAirwallexWebhook = route(`POST ${WEBHOOK_PATH}`, {
  summary: "Take a signed Airwallex webhook, as a hint to read the bank",
  access: "open",
  loosens: false,
  raw: true,
  maxBodyBytes: MAX_WEBHOOK_BYTES,
  response: z.object({ outcome: z.string() }),
  handle({ runtime, request: { headers }, rawBody }) {
    checkSender(runtime, clientAddress(headers, runtime.config));
    return takeWebhook(runtime, headers, rawBody);
  },
});
