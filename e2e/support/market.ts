import { Agent } from "undici";
import { generatePrivateKey } from "viem/accounts";
import { afterAll, beforeEach } from "vitest";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { startShop } from "@/e2e/fakes/merchant/shop";
import { createClient } from "@/lib/client";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { startServer } from "./server";

export const AGENT_KEY = "tides-key-0123456789abcdef01";
export const TASK = "Plan next week's sailings";

/** A shop and a live Tripwire with a wallet, for one test file. The owner is asked about the shop's dear goods. */
export async function startMarket() {
  const chain = await startChain();
  const shop = await startShop(chain);
  const server = await startServer({
    policy: {
      allowanceUsd: 100,
      perPaymentCapUsd: 1,
      ownerMinUsd: 0.05,
      autoPause: false,
      knownPayees: ["localhost"],
      agents: { "tides-agent": { task: TASK } },
    },
    env: {
      ...shop.env,
      TRIPWIRE_RAIL: "x402",
      X402_NETWORKS: "eip155:8453",
      X402_PRIVATE_KEY: generatePrivateKey(),
      TRIPWIRE_OWNER_TOKEN: "owner-token-0123456789abcdef",
      TRIPWIRE_AGENT_KEYS: `tides-agent:${AGENT_KEY}`,
      TRIPWIRE_RATE_LIMIT_PER_MIN: "0",
    },
  });
  const dispatcher = new Agent({ connect: { ca: shop.access.ca } });
  const trustingFetch: typeof fetch = (input, init) => fetch(input, { ...init, dispatcher } as RequestInit);
  let earlierCharges = 0;
  beforeEach(() => void (earlierCharges = chain.transfers.length));
  afterAll(() => Promise.all([dispatcher.destroy(), server.stop(), shop.close(), chain.close()]));

  return {
    chain,
    shop,
    server,
    trustingFetch,
    client: createClient({ url: server.url, agentKey: AGENT_KEY, fetch: trustingFetch }),
    /** How many transfers the chain has seen during this test. */
    charges: () => chain.transfers.length - earlierCharges,
    waiting: async (): Promise<Receipt[]> =>
      (await server.call("GET", "/api/receipts?status=pending_human")).body.receipts,
    answer: (id: string, answer: "approved" | "declined") => server.call("POST", `/api/stepup/${id}`, { answer }),
  };
}

export type Market = Awaited<ReturnType<typeof startMarket>>;
