import { PERMIT2_ADDRESS } from "@x402/evm";
import { UptoEvmScheme } from "@x402/evm/upto/client";
import { erc20Abi, type LocalAccount, numberToHex, parseAbi, type PublicClient } from "viem";
import { z } from "zod";
import type { Hex } from "@/lib/adapters/x402/chains/evm";
import { balanceOf } from "@/lib/adapters/x402/chains/evm-client";
import { isJsonObject, type JsonObject } from "@/lib/adapters/x402/offers/offer";
import type { Signed } from "@/lib/adapters/x402/schemes/scheme";
import { MAX_VALIDITY_SECONDS, paymentHeader } from "@/lib/adapters/x402/schemes/terms";
import type { Json } from "@/lib/core/json";
import type { PayableOffer } from "./scheme";

/** The extension by which a facilitator submits the buyer's EIP-2612 approval, and pays its gas. */
export const SPONSORED_PERMIT = "eip2612GasSponsoring";

const NONCES_ABI = parseAbi(["function nonces(address owner) view returns (uint256)"]);

const PERMIT_TYPES = {
  Permit: [
    { name: "owner", type: "address" },
    { name: "spender", type: "address" },
    { name: "value", type: "uint256" },
    { name: "nonce", type: "uint256" },
    { name: "deadline", type: "uint256" },
  ],
} as const;

const signedSchema = z.object({
  permit2Authorization: z.object({ nonce: z.coerce.bigint(), deadline: z.coerce.number() }),
});

interface Standing {
  block: bigint;
  balance: bigint;
  /** The token's EIP-2612 nonce, when Permit2's approval does not cover the ceiling. */
  permitNonce?: bigint;
}

export async function readStanding(
  client: PublicClient,
  { network, units }: PayableOffer,
  owner: Hex,
): Promise<Standing> {
  const { address } = network.usdc;
  const [block, balance, allowance] = await Promise.all([
    client.getBlockNumber(),
    balanceOf(client, address, owner),
    client.readContract({ address, abi: erc20Abi, functionName: "allowance", args: [owner, PERMIT2_ADDRESS] }),
  ]);
  if (allowance >= BigInt(units)) return { block, balance };
  const permitNonce = await client.readContract({ address, abi: NONCES_ABI, functionName: "nonces", args: [owner] });
  return { block, balance, permitNonce };
}

/** Approves Permit2 for this one ceiling, which is also the only amount that x402's proxy accepts. */
async function signPermit(
  account: LocalAccount,
  { network, units }: PayableOffer,
  nonce: bigint,
  deadline: number,
): Promise<JsonObject> {
  const { address: asset, domain } = network.usdc;
  const [from, spender] = [account.address, PERMIT2_ADDRESS];
  const signature = await account.signTypedData({
    domain: { ...domain, chainId: network.chainId, verifyingContract: asset },
    types: PERMIT_TYPES,
    primaryType: "Permit",
    message: { owner: from, spender, value: BigInt(units), nonce, deadline: BigInt(deadline) },
  });
  return {
    from,
    asset,
    spender,
    amount: units,
    nonce: String(nonce),
    deadline: String(deadline),
    signature,
    version: "1",
  };
}

/** The merchant checks that what it declared comes back, so the permit is added to that. */
function withPermit(echoed: Json | undefined, permit: JsonObject): JsonObject {
  const objectIn = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
  const declared = objectIn(objectIn(echoed)[SPONSORED_PERMIT]);
  return { ...objectIn(echoed), [SPONSORED_PERMIT]: { ...declared, info: { ...objectIn(declared.info), ...permit } } };
}

export async function signCeiling(
  account: LocalAccount,
  offer: PayableOffer,
  { block, permitNonce }: Standing,
  echoed: Json | undefined,
): Promise<Signed> {
  const { network, units, recipient, facilitator, timeoutSeconds } = offer;
  // Built from checked values alone. Given the merchant's extensions, the official client could sign an unlimited approval.
  const { payload } = await new UptoEvmScheme(account).createPaymentPayload(2, {
    scheme: "upto",
    network: `eip155:${network.chainId}`,
    asset: network.usdc.address,
    amount: units,
    payTo: recipient,
    maxTimeoutSeconds: Math.min(timeoutSeconds, MAX_VALIDITY_SECONDS - 1),
    extra: { facilitatorAddress: facilitator },
  });
  const { nonce, deadline } = signedSchema.parse(payload).permit2Authorization;
  const extensions =
    permitNonce === undefined ? echoed : withPermit(echoed, await signPermit(account, offer, permitNonce, deadline));
  return {
    headers: paymentHeader(offer, payload, extensions),
    authorization: {
      network: network.id,
      nonce: numberToHex(nonce, { size: 32 }),
      // Permit2 still settles in the second of its deadline.
      validBefore: deadline + 1,
      from: account.address,
      to: recipient,
      fromBlock: Number(block),
    },
  };
}
