import { once } from "node:events";
import { get, type IncomingMessage } from "node:http";
import type { Server } from "@/e2e/support/server";
import { OWNER_TOKEN } from "./workload";

const AUTHORIZATION = { authorization: `Bearer ${OWNER_TOKEN}` };

async function open(url: string, headers = {}): Promise<IncomingMessage> {
  const [response] = (await once(
    get(url, { headers: { ...AUTHORIZATION, ...headers }, agent: false }),
    "response",
  )) as [IncomingMessage];
  if (response.statusCode !== 200) throw new Error(`${url} answered ${response.statusCode}`);
  return response.on("error", () => undefined);
}

/** Takes the stream of whole receipts and never reads it. It ends with the server. */
export async function openStalledStream({ url }: Server): Promise<void> {
  (await open(`${url}/api/events`)).socket.unref();
}

/** Does what browsers on the Overview do: each listens for changes, and asks for the page again, one request at a time. */
export async function openDashboards(
  { url }: Server,
  count: number,
  onRedraw: () => void,
): Promise<() => Promise<void>> {
  const redraws = new Map<IncomingMessage, Promise<void>>();
  async function redraw(stream: IncomingMessage) {
    await once((await open(`${url}/?_rsc`, { rsc: "1", "accept-encoding": "gzip" })).resume(), "end");
    onRedraw();
    redraws.delete(stream);
  }
  const streams = await Promise.all(Array.from({ length: count }, () => open(`${url}/api/events?view=changes`)));
  for (const stream of streams) {
    stream.on("data", (chunk: Buffer) => {
      if (chunk.includes('"change"') && !redraws.has(stream)) redraws.set(stream, redraw(stream));
    });
  }
  return async () => {
    for (const stream of streams) stream.destroy();
    await Promise.all(redraws.values());
  };
}
