import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { AirwallexSimulator, SIMULATED_LOGIN } from "@/lib/adapters/airwallex/simulator/simulator";
import type { WireRequest } from "@/lib/adapters/airwallex/transport";
import type { Clock } from "@/lib/core/time";
import { systemClock } from "@/lib/system/clock";
import { withFaults } from "./faults";
import { SUBSCRIPTION_ENDPOINTS } from "./subscriptions";

/** The simulated Airwallex behind a real HTTP server. A fault that throws breaks the connection. */
export async function startFakeAirwallex(booksFile: string, clock: Clock = systemClock) {
  const simulator = new AirwallexSimulator(booksFile, clock, SUBSCRIPTION_ENDPOINTS);
  const faults = withFaults(simulator.transport);

  const server = createServer(async (request, response) => {
    const url = new URL(request.url ?? "/", "http://fake");
    try {
      const body = await text(request);
      const reply = await faults.transport({
        method: request.method as WireRequest["method"],
        path: url.pathname.startsWith("/api/v1/") ? url.pathname.slice("/api/v1".length) : "/outside-the-api",
        query: Object.fromEntries(url.searchParams),
        headers: request.headers as Record<string, string>,
        body: body ? JSON.parse(body) : undefined,
      });
      response.writeHead(reply.status, reply.retryAfter ? { "retry-after": reply.retryAfter } : {}).end(reply.text);
    } catch {
      response.destroy();
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  return {
    ...faults,
    url,
    simulator,
    env: {
      AWX_BASE_URL: url,
      AWX_SANDBOX: "1",
      AWX_CLIENT_ID: SIMULATED_LOGIN.clientId,
      AWX_API_KEY: SIMULATED_LOGIN.apiKey,
    },
    close() {
      server.close();
      server.closeAllConnections();
      simulator.close();
    },
  };
}
