import { MAX_USD, type Micros, usd } from "@/lib/core/money/usd";
import { canonicalWallet } from "@/lib/screening/payee";

/** A token worth one US dollar. Its value never comes from what a merchant says about it. */
export interface Asset {
  address: string;
  symbol: string;
  decimals: number;
  /** The EIP-712 domain of a USDC contract. The direct rail signs only for assets that have one. */
  domain?: { name: string; version: string };
}

export interface Network {
  /** CAIP-2. */
  id: string;
  name: string;
  /** What x402 v1 calls it. */
  v1Name?: string;
  testnet?: true;
  assets: Asset[];
}

const token = (symbol: string, address: string, decimals = 6): Asset => ({ address, symbol, decimals });
const usdc = (address: string, name: "USD Coin" | "USDC"): Asset => ({
  ...token("USDC", address),
  domain: { name, version: "2" },
});

const ARC_USDC = usdc("0x3600000000000000000000000000000000000000", "USDC");
const PATH_USD = token("pathUSD", "0x20c0000000000000000000000000000000000000");
const SOLANA_TEST_TOKENS = [
  token("USDC", "4zMMC9srt5Ri5X14GAgXhaHii3GnPAEERYPJgZJDncDU"),
  token("USDG", "4F6PM96JJxngmHnZLBh9n58RH4aTVNWvDs2nuwrT5BP7"),
  token("PYUSD", "CXk2AMBfi3TwaEL2468s6zP8xq9NxTXjp9gjMgzeUynM"),
];

// Every token of `@x402/evm` and `@x402/svm`, which are too slow to load for this, and more. A test keeps them in step.
// prettier-ignore
export const NETWORKS: readonly Network[] = [
  { id: "eip155:8453", name: "Base", v1Name: "base", assets: [usdc("0x833589fCD6eDb6E08f4c7C32D4f71b54bdA02913", "USD Coin")] },
  { id: "eip155:1", name: "Ethereum", v1Name: "ethereum", assets: [usdc("0xA0b86991c6218b36c1d19D4a2e9Eb0cE3606eB48", "USD Coin")] },
  { id: "eip155:137", name: "Polygon", v1Name: "polygon", assets: [usdc("0x3c499c542cEF5E3811e1192ce70d8cC03d5c3359", "USD Coin")] },
  { id: "eip155:42161", name: "Arbitrum One", assets: [usdc("0xaf88d065e77c8cC2239327C5EDb3A432268e5831", "USD Coin")] },
  { id: "eip155:43114", name: "Avalanche", v1Name: "avalanche", assets: [usdc("0xB97EF9Ef8734C71904D8002F8b6Bc66Dd9c48a6E", "USD Coin")] },
  { id: "eip155:1329", name: "Sei", v1Name: "sei", assets: [usdc("0xe15fC38F6D8c56aF07bbCBe3BAf5708A2Bf42392", "USDC")] },
  { id: "eip155:143", name: "Monad", v1Name: "monad", assets: [usdc("0x754704Bc059F8C67012fEd69BC8A327a5aafb603", "USDC")] },
  { id: "eip155:42220", name: "Celo", v1Name: "celo", assets: [
    usdc("0xcebA9300f2b948710d2653dD7B07f33A8B32118C", "USDC"),
    token("USDT", "0x48065fbBE25f71C9282ddf5e1cD6D6A887483D5e"),
    token("USAT", "0xD2ab3C9A02DBBAB236BfEC45D1d755DF4267F771"),
  ] },
  { id: "eip155:5042", name: "Arc", assets: [ARC_USDC] },
  { id: "eip155:988", name: "Stable", v1Name: "stable", assets: [token("USDT0", "0x779Ded0c9e1022225f8E0630b35a9b54bE713736")] },
  { id: "eip155:4326", name: "MegaETH", v1Name: "megaeth", assets: [token("MegaUSD", "0xFAfDdbb3FC7688494971a79cc65DCa3EF82079E7", 18)] },
  { id: "eip155:10", name: "Optimism", assets: [token("USDC", "0x0b2C639c533813f4Aa9D7837CAf62653d097Ff85")] },
  { id: "eip155:480", name: "World Chain", assets: [token("USDC", "0x79A02482A880bCE3F13e09Da970dC34db4CD24d1")] },
  { id: "eip155:4663", name: "Robinhood Chain", assets: [token("USDG", "0x5fc5360D0400a0Fd4f2af552ADD042D716F1d168")] },
  { id: "eip155:31612", name: "Mezo", assets: [token("mUSD", "0xdD468A1DDc392dcdbEf6db6e34E89AA338F9F186", 18)] },
  { id: "eip155:723487", name: "Radius", assets: [token("SBC", "0x33ad9e4BD16B69B5BFdED37D8B5D9fF9aba014Fb")] },
  { id: "eip155:36900", name: "ADI Chain", assets: [token("USDC.e", "0x9cb8142aEBBcdc60AF7c97Af897A67A8f3CA71C2")] },
  { id: "eip155:190415", name: "HPP", assets: [token("USDC.e", "0x401eCb1D350407f13ba348573E5630B83638E30D")] },
  { id: "eip155:50", name: "XDC", assets: [token("USDC", "0xfA2958CB79b0491CC627c1557F441eF849Ca8eb1")] },
  { id: "eip155:38833", name: "Igra", assets: [token("USDC", "0xA5b8BF902b2844dA17d4506cc827F7F1681735E7")] },
  { id: "eip155:14", name: "Flare", assets: [token("USDT0", "0xe7cd86e13AC4309349F30B3435a9d337750fC82D")] },
  { id: "eip155:4217", name: "Tempo", assets: [token("USDC.e", "0x20c000000000000000000000b9537d11c60e8b50"), PATH_USD] },
  { id: "solana:5eykt4UsFv8P8NJdTREpY1vzqKqZKvdp", name: "Solana", v1Name: "solana", assets: [
    token("USDC", "EPjFWdd5AufqSSqeM2qN1xzybapC8G4wEGGkZwyTDt1v"),
    token("USDT", "Es9vMFrzaCERmJfrF4H2FYD4KCoNkY11McCe8BenwNYB"),
    token("PYUSD", "2b1kV6DkPAnxd5ixfnxCpjxmKwqjjaYmCZfHsFu24GXo"),
    token("USDG", "2u1tszSeqZ3qBWF3uNGPFc8TzMk2tdiwknnRMWGWjGWH"),
    token("CASH", "CASHx9KJUStyftLFWGvEVf59SGeG9sh5FfcnZMVPCASH"),
  ] },

  { id: "eip155:84532", name: "Base Sepolia", v1Name: "base-sepolia", testnet: true, assets: [usdc("0x036CbD53842c5426634e7929541eC2318f3dCF7e", "USDC")] },
  { id: "eip155:421614", name: "Arbitrum Sepolia", testnet: true, assets: [usdc("0x75faf114eafb1BDbe2F0316DF893fd58CE46AA4d", "USD Coin")] },
  { id: "eip155:1328", name: "Sei testnet", v1Name: "sei-testnet", testnet: true, assets: [usdc("0x4fCF1784B31630811181f670Aea7A7bEF803eaED", "USDC")] },
  { id: "eip155:11142220", name: "Celo Sepolia", testnet: true, assets: [usdc("0x01C5C0122039549AD1493B8220cABEdD739BC44E", "USDC")] },
  { id: "eip155:5042002", name: "Arc testnet", testnet: true, assets: [ARC_USDC] },
  { id: "eip155:11155111", name: "Sepolia", v1Name: "sepolia", testnet: true, assets: [token("USDC", "0x1c7D4B196Cb0C7B01d743Fbc6116a902379C7238")] },
  { id: "eip155:80002", name: "Polygon Amoy", v1Name: "polygon-amoy", testnet: true, assets: [token("USDC", "0x41E94Eb019C0762f9Bfcf9Fb1E58725BfB0e7582")] },
  { id: "eip155:43113", name: "Avalanche Fuji", v1Name: "avalanche-fuji", testnet: true, assets: [token("USDC", "0x5425890298aed601595a70AB815c96711a31Bc65")] },
  { id: "eip155:2201", name: "Stable testnet", testnet: true, assets: [token("USDT0", "0x78Cf24370174180738C5B8E352B6D14c83a6c9A9")] },
  { id: "eip155:31611", name: "Mezo testnet", testnet: true, assets: [token("mUSD", "0x118917a40FAF1CD7a13dB0Ef56C86De7973Ac503", 18)] },
  { id: "eip155:72344", name: "Radius testnet", testnet: true, assets: [token("SBC", "0x33ad9e4BD16B69B5BFdED37D8B5D9fF9aba014Fb")] },
  { id: "eip155:181228", name: "HPP Sepolia", testnet: true, assets: [token("USDC.e", "0x401eCb1D350407f13ba348573E5630B83638E30D")] },
  { id: "eip155:51", name: "XDC Apothem", testnet: true, assets: [token("USDC", "0xb5AB69F7bBada22B28e79C8FFAECe55eF1c771D4")] },
  { id: "eip155:42431", name: "Tempo testnet", testnet: true, assets: [PATH_USD] },
  { id: "solana:EtWTRABZaYq6iMfeYKouRu166VU2xqa1", name: "Solana devnet", v1Name: "solana-devnet", testnet: true, assets: SOLANA_TEST_TOKENS },
  { id: "solana:4uhcVJyU9pJkvQyS88uRDiswHXSCkY3z", name: "Solana testnet", v1Name: "solana-testnet", testnet: true, assets: SOLANA_TEST_TOKENS },
];

export function findNetwork(idOrV1Name: string): Network | undefined {
  return NETWORKS.find(({ id, v1Name }) => id === idOrV1Name || v1Name === idOrV1Name);
}

export function findAsset(network: Network, address: string): Asset | undefined {
  return network.assets.find((asset) => canonicalWallet(asset.address) === canonicalWallet(address));
}

/** Rounds up, and stops at the largest amount that Tripwire handles. */
export function unitsToMicros(units: bigint, decimals: number): Micros {
  const scale = 10n ** BigInt(decimals);
  const micros = (units * BigInt(usd(1)) + scale - 1n) / scale;
  return Math.min(Number(micros), usd(MAX_USD));
}
