import { once } from "node:events";
import { createServer } from "node:http";
import { request as send } from "node:https";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { pipeline } from "node:stream";
import { afterAll, beforeEach } from "vitest";
import { startChain } from "@/e2e/fakes/merchant/chain";
import { startShop } from "@/e2e/fakes/merchant/shop";

export const AGENT_KEY = "tides-key-0123456789abcdef01";
export const TASK = "Plan next week's sailings";

/** A shop, and a stand-in for the gateway that pays it. */
export async function startMarket() {
  const chain = await startChain();
  const shop = await startShop(chain);
  const gateway = createServer(async (request, response) => {
    const key = request.headers["tripwire-key"] ?? request.headers.authorization?.slice(7);
    if (key !== AGENT_KEY) return void response.writeHead(401).end();
    if (request.url === "/api/agent/policy") return void response.end("{}");
    const headers = Object.fromEntries(
      Object.entries(request.headers).filter(([name]) => !/^(host|tripwire-)/.test(name)),
    );
    const options = {
      method: request.method,
      ca: shop.access.ca,
      headers: { ...headers, "payment-signature": "stand-in" },
    };
    const [answer] = await once(
      send(request.url!.replace("/api/pay/", "https://"), options).end(await buffer(request)),
      "response",
    );
    if (answer.headers.location)
      answer.headers.location = `/api/pay/${new URL(answer.headers.location, shop.origin).href.slice(8)}`;
    response.writeHead(answer.statusCode, {
      ...answer.headers,
      "tripwire-receipt": "r1",
      "tripwire-status": "approved",
      "tripwire-paid-usd": "0.01",
    });
    pipeline(answer, response, () => {});
  }).listen(0, "127.0.0.1");
  await once(gateway, "listening");
  let before = 0;
  beforeEach(() => void (before = chain.transfers.length));
  afterAll(() => Promise.all([gateway.close(), shop.close(), chain.close()]));
  return {
    chain,
    shop,
    server: { url: `http://127.0.0.1:${(gateway.address() as AddressInfo).port}` },
    charges: () => chain.transfers.length - before,
  };
}

export type Market = Awaited<ReturnType<typeof startMarket>>;
