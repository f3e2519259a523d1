import { fork } from "node:child_process";
import { once } from "node:events";
import { ExactEvmScheme } from "@x402/evm/exact/client";
import { wrapFetchWithPayment, x402Client } from "@x402/fetch";
import { Agent } from "undici";
import { generatePrivateKey, privateKeyToAccount } from "viem/accounts";
import { BASE } from "@/e2e/fakes/merchant/quotes";
import { type Server, startServer } from "@/e2e/support/server";
import { AGENTS, ENV, keyOf, POLICY } from "./workload";

interface Merchant {
  origin: string;
  ca: string;
  env: Record<string, string>;
}

/** Buys a path of the merchant. */
export type Payer = (path: string, headers?: object) => Promise<Response>;

export interface Gateway {
  server: Server;
  merchant: Merchant;
  guarded: Payer;
  /** Another agent. */
  neighbour: Payer;
}

/** Runs `measure` on a fresh server on the x402 rail, beside a merchant in its own process. */
export async function withGateway<Result>(
  measure: (gateway: Gateway) => Promise<Result>,
  extra: { policy?: object; env?: Record<string, string> } = {},
) {
  const child = fork(new URL("merchant.ts", import.meta.url));
  const [merchant] = (await once(child, "message")) as [Merchant];
  const rail = {
    TRIPWIRE_RAIL: "x402",
    X402_PRIVATE_KEY: generatePrivateKey(),
    X402_NETWORKS: BASE.network,
    TRIPWIRE_WALLET_POLL_SECONDS: "3600",
  };
  const policy = { ...POLICY, knownPayees: [{ payee: "localhost", metered: true }], ...extra.policy };
  let server: Server | undefined;
  try {
    server = await startServer({ policy, env: { ...ENV, ...merchant.env, ...rail, ...extra.env } });
    const base = merchant.origin.replace("https://", `${server.url}/api/pay/`);
    const [guarded, neighbour] = AGENTS.map((agentId): Payer => {
      const headers = { "tripwire-key": keyOf(agentId), "tripwire-task": "Look up this week's tides" };
      const dispatcher = new Agent();
      return (path, more) => fetch(base + path, { headers: { ...headers, ...more }, dispatcher } as RequestInit);
    }) as [Payer, Payer];
    return await measure({ server, merchant, guarded, neighbour });
  } finally {
    await server?.stop();
    child.disconnect();
  }
}

export function unguarded({ origin, ca }: Merchant): Payer {
  const dispatcher = new Agent({ connect: { ca } });
  const scheme = new ExactEvmScheme(privateKeyToAccount(generatePrivateKey()));
  const wallet = new x402Client().register("eip155:8453", scheme);
  const paying = wrapFetchWithPayment((input, init) => fetch(input, { ...init, dispatcher } as RequestInit), wallet);
  return (path) => paying(origin + path);
}

export async function paid(answer: Promise<Response>): Promise<Response> {
  const response = await answer;
  if (response.ok && response.headers.has("payment-response")) return response;
  throw new Error(`Not paid for: ${response.status} ${await response.text()}`);
}

let bought = 0;
export function smallPayment(payer: Payer) {
  return async () => void (await (await paid(payer(`/tides/${bought++}`))).text());
}
