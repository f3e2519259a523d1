import { Client, ProtocolError, StreamableHTTPClientTransport, type Transport } from "@modelcontextprotocol/client";
import { type Connection, overNetwork } from "@/lib/client/connection";
import { TripwireApiError } from "@/lib/client/errors";
import manifest from "@/package.json";

const PATH = "/api/mcp";

/** A reply's stream can end without its result, when the server stops. The client would wait out its timeout. */
function closeWithStream(transport: Transport): void {
  const send = transport.send.bind(transport);
  transport.send = (message, options) =>
    send(message, { ...options, onRequestStreamEnd: () => void transport.close() });
}

/**
 * Makes one request of a running server's MCP endpoint. That keeps no session, so each request has a client of its
 * own, and a restart between two of them needs no reconnecting. Anything but the server's own answer throws a
 * `TripwireApiError`.
 */
export async function askUpstream<Result>(
  server: Connection,
  { signal, timeoutMs }: { signal?: AbortSignal; timeoutMs: number },
  request: (client: Client) => Promise<Result>,
): Promise<Result> {
  const client = new Client(
    { name: "tripwire-mcp", version: manifest.version },
    { versionNegotiation: { mode: "auto" } },
  );
  // Kept here, because the client wraps an error of its handshake in one of its own.
  let refusal: unknown;
  const transport = new StreamableHTTPClientTransport(new URL(server.url + PATH), {
    fetch: (_url, init = {}) =>
      server
        .send(PATH, {
          body: init.body ? JSON.parse(String(init.body)) : undefined,
          headers: Object.fromEntries(new Headers(init.headers)),
          signal: init.signal ?? undefined,
          timeoutMs,
        })
        .catch((error: unknown) => Promise.reject((refusal = error))),
  });
  const close = (): Promise<void> => transport.close();
  signal?.addEventListener("abort", close);
  const answer = await overNetwork(server.url, signal, async () => {
    try {
      signal?.throwIfAborted();
      await client.connect(transport, { timeout: timeoutMs });
      closeWithStream(transport);
      return { result: await request(client) };
    } catch (error) {
      if (error instanceof ProtocolError) return { error };
      throw refusal instanceof TripwireApiError ? refusal : error;
    } finally {
      signal?.removeEventListener("abort", close);
      await close();
    }
  });
  if ("error" in answer) throw answer.error;
  return answer.result;
}
