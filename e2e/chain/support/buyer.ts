import { generatePrivateKey, privateKeyToAddress } from "viem/accounts";
import type { Hex } from "viem";
import { testGateway, type TestGatewayOptions } from "@/e2e/support/gateway";
import { usd } from "@/lib/core/money/usd";

export const FUNDS = usd(10);

interface Fundable {
  url: string;
  network: string;
  mint(to: Hex, micros: number): Promise<unknown>;
}

/** A gateway with a wallet of its own, which holds `FUNDS` on this chain. */
export async function fundedGateway(chain: Fundable, options: TestGatewayOptions) {
  const { privateKey = generatePrivateKey() } = options;
  const address = privateKeyToAddress(privateKey);
  await chain.mint(address, FUNDS);
  const gateway = await testGateway({ networks: [chain.network], rpcUrl: chain.url, ...options, privateKey });
  return { ...gateway, address, privateKey };
}
