import { lazy } from "@/lib/core/memoize";
import { askChain } from "@/lib/adapters/x402/schemes/evm/ask-chain";
import { lapsed, spent } from "@/lib/adapters/x402/schemes/evm/challenge";
import { lackOfFunds, lookUpAuthorization } from "@/lib/adapters/x402/schemes/evm/eip3009";
import { obstacleIn, withoutObstacle } from "@/lib/adapters/x402/schemes/evm/terms";
import type { Scheme, Wallet } from "@/lib/adapters/x402/schemes/scheme";
import { asPayable } from "./payable";

const signing = lazy(() => import("./sign"));

const MAX_CLAIMS = 10_000;

/**
 * Which payment each recent nonce went to. Buyers who ask mppx in the same millisecond get the same challenge, and this
 * notices in time to ask for another. What forbids a second signature is the database, when the payment starts.
 */
const claimsOf = new WeakMap<Wallet, Map<string, string>>();

function claim(wallet: Wallet, nonce: string, paymentId: string): boolean {
  const claims = claimsOf.get(wallet) ?? new Map<string, string>();
  claimsOf.set(wallet, claims);
  if (!claims.has(nonce)) claims.set(nonce, paymentId);
  const [oldest] = claims.keys();
  if (oldest && claims.size > MAX_CLAIMS) claims.delete(oldest);
  return claims.get(nonce) === paymentId;
}

/**
 * An MPP charge in USDC on an EVM chain, by an EIP-3009 authorization. The challenge sets its nonce, and a nonce settles
 * once, so a second payment under one challenge would be booked on the first one's transfer.
 */
export const chargeEvm: Scheme = {
  name: "charge",
  method: "evm",
  merchantSetsNonce: true,

  obstacle: (offer, networks) => obstacleIn(asPayable(offer, networks)),

  async prepare(offer, wallet, occasion) {
    const payable = withoutObstacle(asPayable(offer, wallet.networks));
    const { network, challenge } = payable;
    const refusal = (await lackOfFunds(payable, wallet, occasion)) ?? lapsed(challenge);
    if (refusal) return refusal;

    const account = await wallet.account();
    const { challengeHash, signCharge } = await signing();
    const { isAuthorizationUsed } = await import("@/lib/adapters/x402/schemes/evm/token");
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
