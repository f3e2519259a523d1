import type { PaymentRequirements } from "@x402/core/types";
import { ExactEvmScheme } from "@x402/evm/exact/client";
import { ExactEvmSchemeV1 } from "@x402/evm/exact/v1/client";
import type { LocalAccount } from "viem";
import { z } from "zod";
import { hexSchema } from "@/lib/adapters/x402/chains/evm";
import { base64Of } from "@/lib/adapters/x402/offers/offer";
import type { Signed } from "@/lib/adapters/x402/schemes/scheme";
import { MAX_VALIDITY_SECONDS } from "@/lib/adapters/x402/schemes/terms";
import type { Json } from "@/lib/core/json";
import type { PayableOffer } from "./scheme";

const signedSchema = z.object({ authorization: z.object({ nonce: hexSchema, validBefore: z.coerce.number() }) });

/** Built from checked values alone, so no other field of the merchant's reaches the signer. */
function requirementsOf({ network, recipient, units, timeoutSeconds }: PayableOffer): PaymentRequirements {
  return {
    scheme: "exact",
    network: `eip155:${network.chainId}`,
    asset: network.usdc.address,
    amount: units,
    payTo: recipient,
    maxTimeoutSeconds: Math.min(timeoutSeconds, MAX_VALIDITY_SECONDS),
    extra: network.usdc.domain,
  };
}

async function signV1(account: LocalAccount, offer: PayableOffer) {
  const named = { ...requirementsOf(offer), network: offer.network.v1Name, maxAmountRequired: offer.units };
  // The package types v1 terms as v2 ones.
  const payment = await new ExactEvmSchemeV1(account).createPaymentPayload(1, named as PaymentRequirements);
  return { ...payment, network: offer.source.entry.network };
}

async function signV2(account: LocalAccount, offer: PayableOffer, extensions: Json | undefined) {
  const payment = await new ExactEvmScheme(account).createPaymentPayload(2, requirementsOf(offer));
  const { entry, envelope } = offer.source;
  // The merchant compares `accepted` with its own entry, so that goes back untouched.
  return { ...payment, accepted: entry, resource: envelope.resource, extensions };
}

/** Signs this offer and no other. The official `fetch` wrapper would ask for a new quote and sign whatever came. */
export async function signOffer(
  account: LocalAccount,
  offer: PayableOffer,
  extensions: Json | undefined,
): Promise<Signed> {
  const isV1 = offer.protocol === "x402 v1";
  const payment = await (isV1 ? signV1(account, offer) : signV2(account, offer, extensions));
  const { authorization } = signedSchema.parse(payment.payload);
  return {
    headers: { [isV1 ? "x-payment" : "payment-signature"]: base64Of(payment) },
    authorization: { ...authorization, network: offer.network.id, from: account.address },
  };
}
