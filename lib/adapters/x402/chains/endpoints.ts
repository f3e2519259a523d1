import { z } from "zod";
import { list } from "@/lib/config/setting";

const NETWORK_ID = /^(eip155:\d+|solana:[1-9A-HJ-NP-Za-km-z]{32})$/;
const PAIRS = "must list pairs such as eip155:8453=https://mainnet.base.org, with commas between";

/** Free, and slow under load. `init` starts with them. */
export const PUBLIC_ENDPOINTS: Record<string, string> = {
  "eip155:8453": "https://mainnet.base.org",
  "eip155:84532": "https://sepolia.base.org",
  "eip155:42161": "https://arb1.arbitrum.io/rpc",
  "eip155:421614": "https://sepolia-rollup.arbitrum.io/rpc",
  "eip155:43114": "https://api.avax.network/ext/bc/C/rpc",
  "eip155:42220": "https://forno.celo.org",
  "eip155:4217": "https://rpc.tempo.xyz",
  "eip155:42431": "https://rpc.moderato.tempo.xyz",
  "solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp": "https://api.mainnet-beta.solana.com",
  "solana:EtWTRABZaYq6iMfeYKouRu166VU2xqa1": "https://api.devnet.solana.com",
};

/** It holds no key, and a request that merely mentions it must not be refused for holding one. */
export function isPublicEndpoint(url: string): boolean {
  return Object.values(PUBLIC_ENDPOINTS).includes(url.replace(/\/$/, ""));
}

export const isSolana = (network: string): boolean => network.startsWith("solana:");

export const networksSetting = list.pipe(
  z.array(z.string().regex(NETWORK_ID, "must list networks such as eip155:8453")),
);

export const endpointSetting = z.url({ protocol: /^https?$/, error: "must be the address of a JSON-RPC endpoint" });

const pair = z
  .string()
  // An address may hold an equals sign of its own.
  .transform((text) => text.split(/\s*=\s*(.*)/, 2))
  .pipe(z.tuple([z.string().regex(NETWORK_ID, PAIRS), z.url({ protocol: /^https?$/, error: PAIRS })], PAIRS));

export const endpointsSetting = list
  .pipe(z.array(pair))
  .refine((pairs) => new Map(pairs).size === pairs.length, "must give each network one endpoint")
  .transform((pairs): Record<string, string> => Object.fromEntries(pairs));

export interface EndpointSettings {
  networks: readonly string[];
  /** `X402_RPC_URLS`, by CAIP-2 id. */
  rpcUrls?: Record<string, string>;
  /** `X402_RPC_URL`, which names no network. */
  rpcUrl?: string;
}

/** The unnamed endpoint is taken for an EVM one, unless only Solana is paid on. */
export function endpointOf({ networks, rpcUrls, rpcUrl }: EndpointSettings, network: string): string | undefined {
  const mayUseUnnamed = isSolana(network) === networks.every(isSolana);
  return rpcUrls?.[network] ?? (mayUseUnnamed ? rpcUrl : undefined);
}

// An endpoint's own errors may quote its address, which often holds a key. These are shown instead.

export const noAnswer = (network: string): string => `The endpoint for ${network} gave no usable answer.`;
export const otherChain = (network: string): string =>
  `The endpoint for ${network} serves another chain. Correct it in X402_RPC_URLS.`;
