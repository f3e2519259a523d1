import { KB } from "@/lib/core/bytes";
import { hasNoBody } from "@/lib/gateway/hand-over";
import { type GatewayReply, relay } from "@/lib/gateway/relay";
import type { Runtime } from "@/lib/runtime/runtime";
import { flushHead, lengthLast } from "@/lib/system/http-head";
import { firstBytes } from "@/lib/system/streams";
import { once } from "node:events";
import type { IncomingMessage, ServerResponse } from "node:http";
import type { Socket } from "node:net";

/** A client takes a shorter answer from its socket in one read. */
const ONE_READ_BYTES = 64 * KB;

/** By connection, for its latest answer. */
const onReset = new WeakMap<Socket, () => void>();

/**
 * The system's buffers take megabytes, so an answer can be written whole to a caller that then gives up on it. A socket
 * that is closed with bytes unread sends a reset. A proxy may reset any connection, so its resets say nothing.
 */
function watchForUnread({ socket, headers }: IncomingMessage, reply: GatewayReply): void {
  const isProxied = "x-forwarded-for" in headers || "forwarded" in headers;
  if (isProxied || !reply.onUnread || !(Number(reply.headers["content-length"]) > ONE_READ_BYTES)) return;
  if (!onReset.has(socket))
    socket.once("error", ({ code }: NodeJS.ErrnoException) => code === "ECONNRESET" && onReset.get(socket)?.());
  const { onUnread } = reply;
  const { bytesRead } = socket;
  // A later request on the connection shows that this answer was read.
  onReset.set(socket, () => socket.bytesRead === bytesRead && onUnread());
}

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
  const hasBody = "content-length" in headers || "transfer-encoding" in headers;
  const body = hasBody ? { [Symbol.asyncIterator]: () => incoming.iterator({ destroyOnReturn: false }) } : [];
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
    if (hasNoBody(incoming.method ?? "GET", reply.status)) {
      await firstBytes(reply.body, 0);
      return void outgoing.end();
    }
    watchForUnread(incoming, reply);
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
