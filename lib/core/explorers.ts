/** By CAIP-2 id. The EVM ones are those that viem lists. */
const EXPLORERS: Record<string, string> = {
  "eip155:8453": "https://basescan.org",
  "eip155:1": "https://etherscan.io",
  "eip155:137": "https://polygonscan.com",
  "eip155:42161": "https://arbiscan.io",
  "eip155:43114": "https://snowtrace.io",
  "eip155:1329": "https://seiscan.io",
  "eip155:143": "https://monadscan.com",
  "eip155:42220": "https://celoscan.io",
  "eip155:5042": "https://explorer.arc.io",
  "eip155:988": "https://stablescan.xyz",
  "eip155:4326": "https://mega.etherscan.io",
  "eip155:10": "https://optimistic.etherscan.io",
  "eip155:480": "https://worldscan.org",
  "eip155:4217": "https://explore.tempo.xyz",
  "eip155:84532": "https://sepolia.basescan.org",
  "eip155:421614": "https://sepolia.arbiscan.io",
  "eip155:1328": "https://testnet.seiscan.io",
  "eip155:11142220": "https://celo-sepolia.blockscout.com",
  "eip155:5042002": "https://explorer.testnet.arc.io",
  "eip155:11155111": "https://sepolia.etherscan.io",
  "eip155:80002": "https://amoy.polygonscan.com",
  "eip155:43113": "https://testnet.snowtrace.io",
  "eip155:42431": "https://explore.testnet.tempo.xyz",
  "solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp": "https://explorer.solana.com",
  "solana:EtWTRABZaYq6iMfeYKouRu166VU2xqa1": "https://explorer.solana.com?cluster=devnet",
};

/** A transaction's or an address's page on its network's block explorer. */
export function explorerUrl(network = "", kind: "tx" | "address", id = ""): string | undefined {
  // A merchant may have supplied the id.
  if (!Object.hasOwn(EXPLORERS, network) || !/^\w{32,100}$/.test(id)) return undefined;
  const [site, query] = (EXPLORERS[network] ?? "").split("?");
  return `${site}/${kind}/${id}${query ? `?${query}` : ""}`;
}
