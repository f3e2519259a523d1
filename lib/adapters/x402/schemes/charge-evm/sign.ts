import { authorizationTypes } from "mppx/evm";
import { getAddress, type LocalAccount } from "viem";
import type { Hex } from "@/lib/adapters/x402/chains/evm";
import { credentialFor, expiryOf } from "@/lib/adapters/x402/offers/mpp-credential";
import type { Signed } from "@/lib/adapters/x402/schemes/scheme";
import { MAX_VALIDITY_SECONDS, nowInSeconds } from "@/lib/adapters/x402/schemes/terms";
import type { PayableOffer } from "./scheme";

export { challengeHash } from "mppx/evm";

const DEFAULT_VALIDITY_SECONDS = 300;

/** mppx's own client would sign for as long as the merchant asks. */
export async function signCharge(account: LocalAccount, offer: PayableOffer, nonce: Hex): Promise<Signed> {
  const { network, challenge, units } = offer;
  const now = nowInSeconds();
  const validBefore = Math.min(expiryOf(challenge) ?? now + DEFAULT_VALIDITY_SECONDS, now + MAX_VALIDITY_SECONDS);
  const parties = { from: account.address, to: getAddress(offer.recipient), nonce };
  const signature = await account.signTypedData({
    domain: { ...network.usdc.domain, chainId: network.chainId, verifyingContract: network.usdc.address },
    types: authorizationTypes,
    primaryType: "TransferWithAuthorization",
    message: { ...parties, value: BigInt(units), validAfter: 0n, validBefore: BigInt(validBefore) },
  });
  const payload = {
    type: "authorization",
    ...parties,
    value: units,
    validAfter: "0",
    validBefore: String(validBefore),
    signature,
  };
  return {
    headers: credentialFor(challenge, payload, `${network.id}:${account.address}`),
    authorization: { network: network.id, from: account.address, nonce, validBefore },
  };
}
