import { relay } from "@/lib/gateway/relay";
import type { Runtime } from "@/lib/runtime/runtime";
import { flushHead, lengthLast } from "@/lib/system/http-head";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";

/** Streams a gateway call between Node's own request and response. */
export async function relayDirectly(
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  runtime: Runtime,
): Promise<void> {
  const leaving = new AbortController();
  const { signal } = leaving;
  outgoing.once("close", () => outgoing.writableFinished || leaving.abort());
  const headers = Object.fromEntries(Object.entries(incoming.headers).map(([name, value]) => [name, String(value)]));
  // A refusal must still reach a client that is in the middle of its upload.
  const body = { [Symbol.asyncIterator]: () => incoming.iterator({ destroyOnReturn: false }) };
  const reply = await relay(runtime, {
    method: incoming.method ?? "GET",
    path: incoming.url ?? "",
    headers,
    body,
    signal,
  });
  incoming.resume();

  try {
    outgoing.writeHead(reply.status, lengthLast(reply.headers));
    // A stream's head goes out even if its first event is late. Any other head shares a packet with its body.
    const flushing = setImmediate(() => flushHead(outgoing));
    for await (const chunk of reply.body) {
      if (!outgoing.write(chunk)) await once(outgoing, "drain", { signal });
    }
    clearImmediate(flushing);
    outgoing.end();
  } catch {
    // The caller gets all that came, and then sees the connection end early, as it would from the merchant.
    flushHead(outgoing);
    outgoing.socket?.destroySoon();
  }
}
