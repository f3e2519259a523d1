import { randomBytes } from "node:crypto";
import { once } from "node:events";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import type { Duplex } from "node:stream";
import { TLSSocket } from "node:tls";
import { urlToHttpOptions } from "node:url";
import { sameSecret } from "@/lib/system/keys";
import type { Authority } from "./authority";
import { RUN_USER, SILENT_HEADER } from "./tunnel-terms";

export interface Target {
  url: URL;
  /** The path and query, as the program wrote them. */
  path: string;
}

export interface ProxyHandlers {
  request(target: Target, request: IncomingMessage, response: ServerResponse): Promise<void>;
  upgrade(target: Target, request: IncomingMessage, socket: Duplex): Promise<void>;
  /** The program broke off a handshake. */
  distrusted(host: string): void;
}

export interface RunProxy {
  /** Holds the run's credential. */
  url: string;
  close(): void;
}

const TLS_HANDSHAKE = 0x16;
const ABSOLUTE_FORM = /^(https?:\/\/[^/?#@\\]+)(.*)$/i;
const CHALLENGE = '407 Proxy Authentication Required\r\nProxy-Authenticate: Basic realm="tripwire run"';
const MALFORMED = "400 Bad Request";

function refuse(socket: Duplex, statusAndHeaders: string): void {
  socket.end(`HTTP/1.1 ${statusAndHeaders}\r\nContent-Length: 0\r\nConnection: close\r\n\r\n`);
}

function parseTarget(address: string): Target | undefined {
  const [, origin = "", rest = ""] = ABSOLUTE_FORM.exec(address) ?? [];
  const path = rest.startsWith("/") ? rest : `/${rest}`;
  return URL.canParse(origin + path) ? { url: new URL(origin + path), path } : undefined;
}

/** An HTTP proxy on loopback that ends its clients' TLS, so that the handlers see each request. */
export async function startProxy(authority: Authority, handlers: ProxyHandlers): Promise<RunProxy> {
  const credential = `${RUN_USER}:${randomBytes(24).toString("hex")}`;
  const sockets = new Set<Duplex>();
  const tunnelOrigins = new WeakMap<Duplex, string>();
  // The program sets its own time limits.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0, maxHeaderSize: 256 * 1024 });

  const isAuthorized = ({ headers }: IncomingMessage): boolean =>
    sameSecret(headers["proxy-authorization"]?.replace(/^basic +/i, "") ?? "", btoa(credential));

  /** Where a request is going. It answers one that may not go, or names no address. */
  function admit(request: IncomingMessage, prefix = ""): Target | undefined {
    const origin = tunnelOrigins.get(request.socket);
    if (!origin && !isAuthorized(request)) return void refuse(request.socket, CHALLENGE);
    const isPath = request.url?.startsWith("/");
    return parseTarget((isPath ? origin : prefix) + (request.url ?? "")) ?? void refuse(request.socket, MALFORMED);
  }

  async function openTunnel({ url }: Target, request: IncomingMessage, socket: Duplex): Promise<void> {
    const secureContext = await authority.contextFor(urlToHttpOptions(url).hostname ?? "");
    if (!request.headers[SILENT_HEADER]) socket.write("HTTP/1.1 200 Connection Established\r\n\r\n");
    await once(socket, "readable");
    const start: Buffer | null = socket.read();
    if (!start) return void socket.destroy();
    socket.unshift(start);

    // Some WebSocket clients tunnel plain http too.
    const isTls = start[0] === TLS_HANDSHAKE;
    const inside = isTls
      ? new TLSSocket(socket, { isServer: true, secureContext, ALPNProtocols: ["http/1.1", "http/1.0"] })
      : socket;
    inside.on("error", ({ code }: NodeJS.ErrnoException) => {
      if (code?.startsWith("ERR_SSL_")) handlers.distrusted(url.host);
    });
    tunnelOrigins.set(inside, `${isTls ? "https" : "http"}://${url.hostname}:${url.port || 443}`);
    server.emit("connection", inside);
  }

  /** Node has stopped reading this connection as HTTP, and `head` is what it had already taken. */
  const takingOver =
    (handle: ProxyHandlers["upgrade"], prefix?: string) => (request: IncomingMessage, socket: Duplex, head: Buffer) => {
      socket.on("error", () => socket.destroy()).unshift(head);
      const target = admit(request, prefix);
      if (target) handle(target, request, socket).catch(() => socket.destroy());
    };

  server
    .on("connection", (socket) => sockets.add(socket.once("close", () => sockets.delete(socket))))
    .on("connect", takingOver(openTunnel, "https://"))
    .on("upgrade", takingOver(handlers.upgrade))
    .on("request", (request, response) => {
      const target = admit(request);
      if (target) handlers.request(target, request, response).catch(() => response.destroy());
    });
  await once(server.listen(0, "127.0.0.1"), "listening");

  return {
    url: `http://${credential}@127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
}
