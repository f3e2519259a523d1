import { usd } from "@/lib/core/money/usd";
import type { Reply } from "./server";

export const WALLET_A = "0x1111111111111111111111111111111111111111";
export const WALLET_B = "0x2222222222222222222222222222222222222222";

export const BASE = {
  network: "eip155:8453",
  asset: "0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913",
  extra: { name: "USD Coin", version: "2" },
};
export const BASE_SEPOLIA = {
  network: "eip155:84532",
  asset: "0x036CbD53842c5426634e7929541eC2318f3dCF7e",
  extra: { name: "USDC", version: "2" },
};
export const SOLANA = {
  network: "solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp",
  asset: "EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v",
  payTo: "9xQeWvG816bUx9EPjHmaT23yvVM2ZWbrrpZb9PusVFin",
  extra: {},
};

export type Entry = Record<string, unknown>;

export const base64Json = (value: unknown): string => Buffer.from(JSON.stringify(value)).toString("base64");

/** An `exact` offer of USDC on Base, to wallet A. */
export function offer(priceUsd: number | string, changes: Entry = {}): Entry {
  return {
    scheme: "exact",
    ...BASE,
    amount: String(usd(priceUsd)),
    payTo: WALLET_A,
    maxTimeoutSeconds: 60,
    ...changes,
  };
}

export function v2Quote(accepts: unknown[], envelope: Entry = {}): Reply {
  const quote = { x402Version: 2, resource: { url: "https://shop.example/item" }, accepts, ...envelope };
  return { status: 402, headers: { "payment-required": base64Json(quote) }, body: {} };
}

export function v1Quote(offers: Entry[]): Reply {
  const accepts = offers.map(({ amount, network, ...rest }) => ({
    ...rest,
    network: { [BASE.network]: "base", [BASE_SEPOLIA.network]: "base-sepolia" }[String(network)] ?? network,
    maxAmountRequired: amount,
    resource: "https://shop.example/item",
  }));
  return { status: 402, body: { x402Version: 1, error: "X-PAYMENT header is required", accepts } };
}

/** One challenge of a `WWW-Authenticate` header: a charge in USDC.e on Tempo, to wallet A. */
export function mppChallenge(priceUsd: number | string, changes: Entry = {}, intent = "charge"): string {
  const request = {
    amount: String(usd(priceUsd)),
    currency: "0x20c000000000000000000000b9537d11c60e8b50",
    recipient: WALLET_A,
    methodDetails: { chainId: 4217 },
    ...changes,
  };
  const encoded = Buffer.from(JSON.stringify(request)).toString("base64url");
  return `Payment id="c1", realm="shop.example", method="tempo", intent="${intent}", request="${encoded}"`;
}
