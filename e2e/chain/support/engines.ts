import { afterAll } from "vitest";
import { usd } from "@/lib/core/money/usd";
import { startEvmChain } from "./evm-chain";
import type { Way } from "./mishaps";
import { startMppSeller } from "./mpp-seller";
import { installPermit2, startTempoChain } from "./tempo-chain";
import { startX402Seller } from "./x402-seller";

/** What the owner must allow before every way of paying is open. */
export const ALLOWED = { permit2Micros: usd(1), maxFeeMicros: usd(0.05) };

/** Both chains and both protocols' own servers, until the file's tests end. */
export async function startEngines() {
  const [chain, tempo] = await Promise.all([startEvmChain(), startTempoChain()]);
  await installPermit2(chain, tempo);
  const [x402, mpp] = [await startX402Seller(chain), await startMppSeller(chain, tempo)];
  afterAll(() => Promise.all([x402, mpp, chain, tempo].map((engine) => engine.close())));

  const cent = usd(0.01);
  const ways: Way[] = [
    { name: "exact", chain, seller: x402, path: "/exact", costMicros: cent },
    { name: "upto", chain, seller: x402, path: "/upto", costMicros: 12_345 },
    { name: "an MPP charge on EVM", chain, seller: mpp, path: "/evm", costMicros: cent },
    { name: "an MPP charge on Tempo", chain: tempo, seller: mpp, path: "/tempo", costMicros: cent },
  ];
  return { chain, tempo, x402, mpp, ways };
}
