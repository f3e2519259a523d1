import type { z } from "zod";
import { findPayableNetwork, type PayableNetwork } from "@/lib/adapters/x402/chains/evm";
import type { X402Offer } from "@/lib/adapters/x402/schemes/scheme";
import { SECOND } from "@/lib/core/time";
import { systemClock } from "@/lib/system/clock";

/** A merchant may ask for a year. Until the signature dies, its amount cannot be released. */
export const MAX_VALIDITY_SECONDS = 3600;

/** A chain compares a signature's times with the real one. */
export const nowInSeconds = (): number => Math.floor(systemClock.now() / SECOND);

// What these return in place of a value is worded to follow "The merchant's offer …".

export function cannotPay({ asset, network }: X402Offer): string {
  return `is in ${asset?.symbol} on ${network.name}, which this rail cannot pay`;
}

export function unlisted({ network: { id, name } }: X402Offer, networks: readonly string[]): string | undefined {
  return networks.includes(id) ? undefined : `is on ${name}, and X402_NETWORKS does not list ${id}`;
}

export function usdcNetworkOf(offer: X402Offer, networks: readonly string[]): PayableNetwork | string {
  const network = findPayableNetwork(offer.network.id);
  if (!network || offer.asset?.address !== network.usdc.address) return cannotPay(offer);
  return unlisted(offer, networks) ?? network;
}

export function signable<Terms extends object>(schema: z.ZodType<Terms>, terms: unknown): Terms | string {
  const { data, error } = schema.safeParse(terms);
  return data ?? `has a value for ${error?.issues[0]?.path.join(".")} that this rail does not sign for`;
}

export function obstacleIn(checked: object | string): string | undefined {
  return typeof checked === "string" ? checked : undefined;
}

export function withoutObstacle<Checked extends object>(checked: Checked | string): Checked {
  if (typeof checked === "string") throw new Error(`The merchant's offer ${checked}`);
  return checked;
}
