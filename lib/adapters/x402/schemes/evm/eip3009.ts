import type { PublicClient } from "viem";
import { authorizationSchema, findPayableNetwork, type Hex, type PayableNetwork } from "@/lib/adapters/x402/chains/evm";
import type { Occasion, Refusal, Scheme, Wallet, X402Offer } from "@/lib/adapters/x402/schemes/scheme";
import { tooLittle } from "@/lib/adapters/x402/schemes/terms";
import { type Funds, TrackedBalance } from "@/lib/adapters/x402/wallet/tracked-balance";
import { perObject } from "@/lib/core/memoize";
import { askChain, fateOf, LOG_SEARCH_BLOCKS, lookUpOnChain, type Use } from "./ask-chain";

const evmClient = () => import("@/lib/adapters/x402/chains/evm-client");

async function useOf(
  client: PublicClient,
  address: Hex,
  authorizer: Hex,
  nonce: Hex,
  toBlock: bigint,
): Promise<Use | undefined> {
  const { isAuthorizationUsed, AUTHORIZATION_USED: event } = await evmClient();
  if (!(await isAuthorizationUsed(client, address, authorizer, nonce, toBlock))) return undefined;
  const fromBlock = toBlock < LOG_SEARCH_BLOCKS ? 0n : toBlock - LOG_SEARCH_BLOCKS + 1n;
  // The state alone proves payment, so a failed search costs only the link.
  const [log] = await client
    .getLogs({ address, event, args: { authorizer, nonce }, fromBlock, toBlock })
    .catch(() => []);
  return { txHash: log?.transactionHash };
}

/** The token keeps each EIP-3009 nonce that has been used. */
export const lookUpAuthorization: Scheme["lookup"] = (signed, wallet) =>
  lookUpOnChain(signed, wallet, (client) => {
    const { network, from, nonce, validBefore } = authorizationSchema.parse(signed.authorization);
    const usdc = findPayableNetwork(network)?.usdc;
    if (!usdc) throw new Error(`${network} has no USDC`);
    return fateOf(client, validBefore, (block) => useOf(client, usdc.address, from, nonce, block));
  });

const balancesOf = perObject<Wallet, Map<string, TrackedBalance>>(() => new Map());

function balanceOn({ id, usdc }: PayableNetwork, wallet: Wallet): TrackedBalance {
  const read = async (): Promise<Funds> => {
    const { address } = await wallet.account();
    return askChain(wallet, id, async (client) => ({
      units: await (await evmClient()).balanceOf(client, usdc.address, address),
    }));
  };
  const balance = balancesOf(wallet).get(id) ?? new TrackedBalance(read);
  balancesOf(wallet).set(id, balance);
  return balance;
}

/** An EIP-3009 authorization needs nothing from the chain, so it is signed even when the balance cannot be read. */
export async function lackOfFunds(
  offer: X402Offer & { network: PayableNetwork },
  wallet: Wallet,
  { needsProofOfFunds }: Occasion,
): Promise<Refusal | undefined> {
  const funds = await balanceOn(offer.network, wallet).fundsFor(BigInt(offer.units));
  if ("problem" in funds) return needsProofOfFunds ? { errorCode: "funds_unknown", reason: funds.problem } : undefined;
  return funds.units < BigInt(offer.units) ? tooLittle(offer) : undefined;
}
