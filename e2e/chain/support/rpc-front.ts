import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";

export interface RpcCall {
  method: string;
  params?: unknown[];
}

/** Gives a call's result. `pass` asks a real node. A throw is answered with status 500. */
export type RpcConduct = (call: RpcCall, pass: (url: string, call: RpcCall) => Promise<unknown>) => unknown;

async function pass(url: string, call: RpcCall): Promise<unknown> {
  const body = JSON.stringify({ jsonrpc: "2.0", id: 1, ...call });
  const answer = await (
    await fetch(url, { method: "POST", headers: { "content-type": "application/json" }, body })
  ).json();
  if (answer.error) throw new Error(answer.error.message);
  return answer.result;
}

/** An endpoint in front of real nodes, until the test ends. It is honest until `conduct` is changed. */
export async function startRpcFront(nodeUrl: string) {
  const honest: RpcConduct = (call) => pass(nodeUrl, call);
  const server = createServer(async (request, response) => {
    const { id, ...call } = (await json(request)) as RpcCall & { id: number };
    try {
      const result = await front.conduct(call, pass);
      response.setHeader("content-type", "application/json").end(JSON.stringify({ jsonrpc: "2.0", id, result }));
    } catch {
      response.writeHead(500).end();
    }
  }).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => (server.closeAllConnections(), void server.close()));
  const front = { url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`, conduct: honest, honest };
  return front;
}
