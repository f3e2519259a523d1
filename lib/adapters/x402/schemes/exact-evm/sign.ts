import type { PaymentRequirements } from "@x402/core/types";
import { ExactEvmScheme } from "@x402/evm/exact/client";
import { ExactEvmSchemeV1 } from "@x402/evm/exact/v1/client";
import type { LocalAccount } from "viem";
import { z } from "zod";
import { hexSchema } from "@/lib/adapters/x402/chains/evm";
import type { Signed } from "@/lib/adapters/x402/schemes/scheme";
import { MAX_VALIDITY_SECONDS, paymentHeader } from "@/lib/adapters/x402/schemes/terms";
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

function signTerms(account: LocalAccount, offer: PayableOffer): Promise<{ payload: object }> {
  const terms = requirementsOf(offer);
  if (offer.protocol !== "x402 v1") return new ExactEvmScheme(account).createPaymentPayload(2, terms);
  const named = { ...terms, network: offer.network.v1Name, maxAmountRequired: offer.units };
  // The package types v1 terms as v2 ones.
  return new ExactEvmSchemeV1(account).createPaymentPayload(1, named as PaymentRequirements);
}

/** Signs this offer and no other. The official `fetch` wrapper would ask for a new quote and sign whatever came. */
export async function signOffer(
  account: LocalAccount,
  offer: PayableOffer,
  extensions: Json | undefined,
): Promise<Signed> {
  const { payload } = await signTerms(account, offer);
  const { authorization } = signedSchema.parse(payload);
  return {
    headers: paymentHeader(offer, payload, extensions),
    authorization: { ...authorization, network: offer.network.id, from: account.address },
  };
}
