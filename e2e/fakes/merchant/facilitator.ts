import { x402Facilitator } from "@x402/core/facilitator";
import { decodePaymentSignatureHeader } from "@x402/core/http";
import type { Network, PaymentRequirements } from "@x402/core/types";
import type { FacilitatorEvmSigner } from "@x402/evm";
import { ExactEvmScheme } from "@x402/evm/exact/facilitator";
import { ExactEvmSchemeV1 } from "@x402/evm/exact/v1/facilitator";
import { type Hex, verifyTypedData } from "viem";
import type { FakeChain } from "./chain";
import { BASE, base64Json, type Entry, v2Quote, WALLET_B } from "./quotes";
import type { Reply, SeenRequest } from "./server";

function transferIn({ functionName, args }: { functionName: string; args?: readonly unknown[] }) {
  if (functionName !== "transferWithAuthorization") throw new Error(`${functionName} is not faked`);
  const [from, to, value, , validBefore, nonce] = args as [Hex, Hex, bigint, bigint, bigint, Hex];
  return [{ from, to, micros: Number(value), nonce }, Number(validBefore)] as const;
}

/** The official facilitator, which verifies real signatures, settling on the fake chain. */
export function createFacilitator(chain: FakeChain): x402Facilitator {
  const signer: FacilitatorEvmSigner = {
    getAddresses: () => [WALLET_B],
    getCode: async ({ address }) => (address.toLowerCase() === BASE.asset.toLowerCase() ? "0x60" : "0x"),
    verifyTypedData: (typedData) => verifyTypedData(typedData as Parameters<typeof verifyTypedData>[0]),
    readContract: async (call) => chain.requireTransferable(...transferIn(call)),
    writeContract: async (call) => chain.transfer(...transferIn(call)),
    sendTransaction: () => Promise.reject(new Error("raw transactions are not faked")),
    waitForTransactionReceipt: async () => ({ status: "success" }),
  };
  return new x402Facilitator()
    .register(BASE.network as Network, new ExactEvmScheme(signer))
    .registerV1("base" as Network, new ExactEvmSchemeV1(signer));
}

/** Settles a payment header against the merchant's own terms, and returns the receipt as a header. */
export async function settle(chain: FakeChain, payment: string, terms: Entry) {
  const payload = decodePaymentSignatureHeader(payment);
  const isV1 = payload.x402Version === 1;
  const requirements = isV1 ? { ...terms, network: "base", maxAmountRequired: terms.amount } : terms;
  const receipt = await createFacilitator(chain).settle(payload, requirements as PaymentRequirements);
  return {
    success: receipt.success,
    headers: { [isV1 ? "x-payment-response" : "payment-response"]: base64Json(receipt) },
  };
}

/** The script of an honest seller: it quotes, settles, delivers, and refuses a payment it cannot settle. */
export function selling(chain: FakeChain, terms: Entry, quote = v2Quote([terms])) {
  return async ({ payment }: SeenRequest): Promise<Reply> => {
    if (!payment) return quote;
    const { success, headers } = await settle(chain, payment, terms);
    return success ? { status: 200, headers, body: { tide: "low" } } : quote;
  };
}
