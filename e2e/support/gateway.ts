import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { generatePrivateKey } from "viem/accounts";
import { onTestFinished } from "vitest";
import { BASE } from "@/e2e/fakes/merchant/quotes";
import { connectMerchants, type MerchantAccess } from "@/lib/adapters/merchants/client";
import { answerDirectly } from "@/lib/http/server/direct";
import { manualClock } from "./clock";
import { testRuntime, type TestRuntimeOptions } from "./runtime";
import { x402RailFrom, type X402Settings } from "@/lib/adapters/x402/rail";

export const AGENT_KEY = "gateway-agent-key-0123456789abcdef";
export const OWNER_TOKEN = "gateway-owner-token-0123456789abcdef";
const sharedKey = generatePrivateKey();

export interface TestGatewayOptions extends TestRuntimeOptions {
  /** A fake merchant's `access`, with any limits. */
  access: MerchantAccess;
  rpcUrl?: string;
  /** Base, unless given. */
  networks?: string[];
  privateKey?: `0x${string}`;
  /** Any other settings of the rail. */
  rail?: Partial<X402Settings>;
}

/** The real runtime on the x402 rail, behind the launcher's own listener on loopback. `localhost` is a known payee. */
export async function testGateway({ access, rpcUrl, policy, env, ports, ...options }: TestGatewayOptions) {
  // Signatures carry the real time.
  const { clock = manualClock(Date.now()), networks = [BASE.network], privateKey = sharedKey } = options;
  const merchants = connectMerchants(access);
  const rail = x402RailFrom({ merchants, privateKey, dataDir: "unused", networks, rpcUrl, clock, ...options.rail });
  const world = await testRuntime({
    ...options,
    clock,
    policy: { knownPayees: ["localhost"], ...policy },
    env: {
      TRIPWIRE_PRIVATE_HOSTS: "localhost",
      TRIPWIRE_OWNER_TOKEN: OWNER_TOKEN,
      TRIPWIRE_AGENT_KEYS: `research-agent:${AGENT_KEY}`,
      ...env,
    },
    ports: { merchants, rail, directory: undefined, ...ports },
  });
  const server = createServer((request, response) => {
    if (!answerDirectly(request, response, world.runtime)) response.writeHead(404).end();
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(async () => {
    server.closeAllConnections();
    server.close();
    await merchants.close();
  });
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  /** The gateway's address for a merchant's URL. */
  const via = (url: string) => url.replace("https://", `${origin}/api/pay/`);
  const call = (url: string, init: RequestInit = {}) =>
    fetch(via(url), { ...init, headers: { "tripwire-key": AGENT_KEY, ...init.headers } });

  /** The receipt that an answer names, once all work on it is done. */
  async function receiptFor(response: Response) {
    await world.runtime.worker.settled();
    return world.receipt(response.headers.get("tripwire-receipt")!);
  }

  return { ...world, origin, via, call, receiptFor };
}
