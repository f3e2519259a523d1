import { z } from "zod";
import { type Asset, findNetwork, type Network, NETWORKS } from "./assets";
import type { JsonObject, ValuedOffer } from "./offer";

export type Hex = `0x${string}`;
export const hexSchema = z.templateLiteral(["0x", z.string().regex(/^[0-9a-fA-F]+$/)]);
export const addressSchema = hexSchema.refine((hex) => hex.length === 42, "must be an EVM address");

/** A network that the direct rail can pay on, with its USDC. */
export interface PayableNetwork extends Network {
  chainId: number;
  usdc: Required<Asset> & { address: Hex };
}

/** An offer that passed every check needed before a signature. */
export interface PayableOffer extends ValuedOffer {
  network: PayableNetwork;
  source: { entry: JsonObject; envelope: JsonObject };
  recipient: Hex;
  timeoutSeconds: number;
}

export function findPayableNetwork(id: string): PayableNetwork | undefined {
  const network = findNetwork(id);
  const asset = network?.assets.find(({ domain }) => domain);
  if (!network || !asset?.domain) return undefined;
  const usdc = { ...asset, domain: asset.domain, address: addressSchema.parse(asset.address) };
  return { ...network, usdc, chainId: Number(network.id.replace("eip155:", "")) };
}

export function payableNetworkIds(): string[] {
  return NETWORKS.map(({ id }) => id).filter(findPayableNetwork);
}

const signingSchema = z.object({
  payTo: addressSchema,
  // As a string it would be joined to the clock, giving a signature that lives for millennia.
  maxTimeoutSeconds: z.int().positive(),
  extra: z.object({
    name: z.string(),
    version: z.string(),
    // The merchant's word alone would switch the signer to Permit2, or to an escrow.
    assetTransferMethod: z.literal("eip3009").optional(),
    paymentFlow: z.enum(["authorization", "upfront"]).optional(),
  }),
});

/** The offer, ready to sign, or what stands in the way, worded to follow "The merchant's offer …". */
export function asPayable(offer: ValuedOffer, listedNetworks: readonly string[]): PayableOffer | string {
  const { source } = offer;
  if (!source || !offer.network) return "is an MPP challenge, and this rail pays only x402";
  if (offer.scheme !== "exact") return `uses the ${offer.scheme} scheme, and this rail pays only exact prices`;
  const network = findPayableNetwork(offer.network.id);
  if (!network || offer.asset?.address !== network.usdc.address) {
    return `is in ${offer.asset?.symbol} on ${offer.network.name}, which this rail cannot pay`;
  }
  if (!listedNetworks.includes(network.id))
    return `is on ${network.name}, and X402_NETWORKS does not list ${network.id}`;
  if (offer.protocol === "x402 v1" && !network.v1Name) return `is in x402 v1, which has no name for ${network.name}`;

  const parsed = signingSchema.safeParse(source.entry);
  if (!parsed.success)
    return `has a value for ${parsed.error.issues[0]?.path.join(".")} that this rail does not sign for`;
  const { payTo, maxTimeoutSeconds, extra } = parsed.data;
  const { name, version } = network.usdc.domain;
  if (extra.name !== name || extra.version !== version) return `misnames the signing domain of USDC on ${network.name}`;
  return { ...offer, network, source, recipient: payTo, timeoutSeconds: maxTimeoutSeconds };
}
