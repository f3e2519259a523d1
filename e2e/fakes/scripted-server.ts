import { once } from "node:events";
import { createServer, type IncomingHttpHeaders, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";

export interface Received {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
}

/** Ways in which any HTTP service goes wrong. */
export type WireFault = "hang" | "drop" | "stalled_body" | "html_error" | "garbage" | "oversized" | "redirect";

export interface Reply {
  status: number;
  headers?: Record<string, string>;
  /** A string is sent as HTML, anything else as JSON. */
  body?: unknown;
}

export interface LoopbackServer {
  url: string;
  close(): Promise<void>;
}

const FAULTS: Record<WireFault, (response: ServerResponse) => void> = {
  hang: () => undefined,
  drop: (response) => response.destroy(),
  stalled_body: (response) => response.writeHead(200, { "content-type": "application/json" }).write('{"id":'),
  html_error: (response) => send(response, { status: 503, body: "<html><h1>Service Unavailable</h1></html>" }),
  garbage: (response) => send(response, { status: 200, body: "<html>Sign in to this network</html>" }),
  oversized: (response) => send(response, { status: 200, body: { padding: "x".repeat(3_000_000) } }),
  redirect: (response) => send(response, { status: 307, headers: { location: "/moved" } }),
};

export function isWireFault(scene: unknown): scene is WireFault {
  return typeof scene === "string" && scene in FAULTS;
}

function send(response: ServerResponse, { status, headers, body = "" }: Reply): void {
  const isText = typeof body === "string";
  response.writeHead(status, { "content-type": isText ? "text/html" : "application/json", ...headers });
  response.end(isText ? body : JSON.stringify(body));
}

export async function serveOnLoopback(
  answer: (request: Received) => Reply | WireFault | Promise<Reply | WireFault>,
): Promise<LoopbackServer> {
  const server = createServer(async (request, response) => {
    const { method = "GET", url: path = "/", headers } = request;
    const body = await text(request).catch(() => undefined);
    if (body === undefined) return;
    const reply = await answer({ method, path, headers, body });
    if (isWireFault(reply)) FAULTS[reply](response);
    else send(response, reply);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
    },
  };
}

/** What a fake does next: the queued scenes in order, then the standing one. */
export class Script<Scene> {
  private queue: Scene[] = [];
  private standing: Scene;

  constructor(private readonly usual: Scene) {
    this.standing = usual;
  }

  readonly play = (...scenes: Scene[]): void => void this.queue.push(...scenes);
  readonly always = (scene: Scene): void => void (this.standing = scene);

  next(): Scene {
    return this.queue.shift() ?? this.standing;
  }

  reset(): void {
    this.queue = [];
    this.standing = this.usual;
  }
}
