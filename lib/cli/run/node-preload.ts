// The entry of dist/run-preload.cjs, which NODE_OPTIONS loads into every Node program under `tripwire run`. Node 20
// ignores HTTPS_PROXY, but its fetch, node:https and the packages built on them all connect through `tls.connect`.
import https from "node:https";
import net from "node:net";
import tls from "node:tls";
import { readNetworkSettings, skipsProxy } from "@/lib/config/network";
import { RUN_USER, SILENT_HEADER } from "./tunnel-terms";

type Options = tls.ConnectionOptions;
type CreateConnection = (this: https.Agent, options: Options, ...rest: unknown[]) => unknown;

const HTTP = "http/1.1";

/** A connection with its own transport, roots or client certificate could not pass through the proxy unchanged. */
function isOrdinaryHttps(options: Options): boolean {
  const { ALPNProtocols: protocols, socket, path, ca, cert, pfx, secureContext } = options;
  return (
    Array.isArray(protocols) &&
    protocols.some((name) => name === HTTP) &&
    !(socket ?? path ?? ca ?? cert ?? pfx ?? secureContext)
  );
}

function tunnel(proxy: URL, host: string, port: number): net.Socket {
  const authority = `${net.isIPv6(host) ? `[${host}]` : host}:${port}`;
  const credential = btoa(`${proxy.username}:${proxy.password}`);
  const socket = net.connect({ host: proxy.hostname, port: Number(proxy.port), noDelay: true });
  const headers = [`Host: ${authority}`, `Proxy-Authorization: Basic ${credential}`, `${SILENT_HEADER}: 1`];
  socket.write([`CONNECT ${authority} HTTP/1.1`, ...headers, "", ""].join("\r\n"));
  return socket;
}

function routeThrough(proxy: URL, noProxy: string): void {
  // node:https names no protocol, and only the protocol tells its connections from a database's.
  const agent = https.Agent.prototype as unknown as { createConnection: CreateConnection };
  const { createConnection } = agent;
  agent.createConnection = function (options, ...rest) {
    const named = typeof options === "object" ? { ALPNProtocols: [HTTP], ...options } : options;
    return createConnection.call(this, named, ...rest);
  };

  tls.connect = new Proxy(tls.connect, {
    apply(connect, self, args) {
      const [options, ...rest] = args as [Options, ...unknown[]];
      const { host = "localhost", port = 443 } = options;
      const isDirect = !isOrdinaryHttps(options) || skipsProxy(noProxy, host, port);
      return Reflect.apply(
        connect,
        self,
        isDirect ? args : [{ ...options, socket: tunnel(proxy, host, port) }, ...rest],
      );
    },
  });
}

const { proxyUrl, noProxy } = readNetworkSettings();
if (proxyUrl?.startsWith(`http://${RUN_USER}:`)) routeThrough(new URL(proxyUrl), noProxy);
