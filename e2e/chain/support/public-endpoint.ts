import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

interface Call {
  id: number;
  method: string;
  params: [{ fromBlock: string; toBlock: string }];
}

/** A node behind the limits and faults of a public endpoint. */
export async function publicEndpoint(nodeUrl: string) {
  /** `logsLag`: the server that answers for logs has yet to see the blocks. `callsLeft`: how many come before a 429. */
  const settings = { nodeUrl, maxLogBlocks: 1000, logsLag: false, callsLeft: Infinity };
  const methods: string[] = [];

  async function answer(call: Call): Promise<object> {
    const { id, method, params } = call;
    methods.push(method);
    if (method === "eth_getLogs") {
      const blocks = Number(params[0].toBlock) - Number(params[0].fromBlock) + 1;
      if (blocks > settings.maxLogBlocks) return { id, error: { code: -32600, message: "block range is too wide" } };
      if (settings.logsLag) return { id, result: [] };
    }
    const headers = { "content-type": "application/json" };
    return (await fetch(settings.nodeUrl, { method: "POST", headers, body: JSON.stringify(call) })).json();
  }

  const server = createServer(async (request, response) => {
    const call = (await json(request)) as Call;
    const isOverRate = settings.callsLeft-- <= 0;
    const reply = isOverRate
      ? { id: call.id, error: { code: -32016, message: "over rate limit" } }
      : await answer(call);
    response.writeHead(isOverRate ? 429 : 200, { "content-type": "application/json" }).end(JSON.stringify(reply));
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, settings, methods };
}
