import { z } from "zod";
import { addressSchema, findPayableNetwork, type Hex, type PayableNetwork } from "@/lib/adapters/x402/chains/evm";
import type { MppChallenge } from "@/lib/adapters/x402/offers/mpp-credential";
import { askChain } from "@/lib/adapters/x402/schemes/evm/ask-chain";
import { lackOfFunds, lookUpAuthorization } from "@/lib/adapters/x402/schemes/evm/eip3009";
import type { Scheme, Wallet, X402Offer } from "@/lib/adapters/x402/schemes/scheme";
import { lapsed, readCharge, spent, usdcNetworkOf } from "@/lib/adapters/x402/schemes/terms";
import { lazy, perObject } from "@/lib/core/memoize";

export interface PayableOffer extends X402Offer {
  network: PayableNetwork;
  recipient: Hex;
  challenge: MppChallenge;
}

const requestSchema = z.object({
  recipient: addressSchema,
  methodDetails: z.object({
    credentialTypes: z.array(z.string()).refine((types) => types.includes("authorization")),
    // They would pay wallets that no rule has seen.
    splits: z.tuple([]).optional(),
  }),
});

const signing = lazy(() => import("./sign"));

const MAX_CLAIMS = 10_000;

/**
 * Which payment each recent nonce went to. Buyers who ask mppx in the same millisecond get the same challenge, and this
 * notices in time to ask for another. What forbids a second signature is the database, when the payment starts.
 */
const claimsOf = perObject<Wallet, Map<string, string>>(() => new Map());

function claim(wallet: Wallet, nonce: string, paymentId: string): boolean {
  const claims = claimsOf(wallet);
  if (!claims.has(nonce)) claims.set(nonce, paymentId);
  const [oldest] = claims.keys();
  if (oldest && claims.size > MAX_CLAIMS) claims.delete(oldest);
  return claims.get(nonce) === paymentId;
}

/**
 * An MPP charge in USDC on an EVM chain, by an EIP-3009 authorization. The challenge sets its nonce, and a nonce settles
 * once, so a second payment under one challenge would be booked on the first one's transfer.
 */
export const chargeEvm: Scheme<PayableOffer> = {
  name: "charge",
  method: "evm",
  merchantSetsNonce: true,

  check(offer, wallet) {
    const network = usdcNetworkOf(offer, findPayableNetwork, wallet);
    if (typeof network === "string") return network;
    const charge = readCharge(offer, requestSchema);
    if (typeof charge === "string") return charge;
    return { ...offer, network, recipient: charge.request.recipient, challenge: charge.challenge };
  },

  async prepare(payable, wallet, occasion) {
    const { network, challenge } = payable;
    const refusal = (await lackOfFunds(payable, wallet, occasion)) ?? lapsed(challenge);
    if (refusal) return refusal;

    const account = await wallet.account();
    const { challengeHash, signCharge } = await signing();
    const { isAuthorizationUsed } = await import("@/lib/adapters/x402/chains/evm-client");
    const nonce = challengeHash(challenge);
    if (!claim(wallet, nonce, occasion.paymentId)) return spent("is the one that it gave for another payment");
    const state = await askChain(wallet, network.id, async (client) => ({
      isUsed: await isAuthorizationUsed(client, network.usdc.address, account.address, nonce),
    }));
    if ("isUsed" in state && state.isUsed) return spent("has already been paid");
    return () => signCharge(account, payable, nonce);
  },

  lookup: lookUpAuthorization,
};
