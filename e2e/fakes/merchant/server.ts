import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import type { IncomingHttpHeaders, OutgoingHttpHeaders, RequestListener, ServerResponse } from "node:http";
import { createServer } from "node:https";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { generate } from "selfsigned";
import { offer, v2Quote } from "./quotes";

export interface Reply {
  status: number;
  headers?: OutgoingHttpHeaders;
  /** Text and bytes are sent as they are, anything else as JSON. */
  body?: unknown;
  /** Sends the body, then stalls or drops the connection instead of ending it. */
  unfinished?: "hang" | "reset";
}

export interface SeenRequest {
  method: string;
  path: string;
  headers: IncomingHttpHeaders;
  body: string;
  /** The x402 payment header, of either version. */
  payment?: string;
}

export type Move = Reply | "hang" | "reset";
export type Script = Move | ((request: SeenRequest) => Move | Promise<Move>);

/** More names that the certificate holds, for a test that resolves them to loopback itself. */
export const VENDORS = [
  "tidewatch",
  "geocoder",
  "newsfeed",
  "pixelforge",
  "stockquotes",
  "webscraper",
  "voicebox",
  "translately",
].map((name) => `${name}.example`);

/** One for all servers in a process: of two trusted certificates with the same name, only the first is tried. */
let certificate: ReturnType<typeof generate> | undefined;

/** Serves https on loopback as `localhost`, under a self-signed certificate. */
export async function serveHttps(listener: RequestListener, port = 0) {
  certificate ??= generate([{ name: "commonName", value: "localhost" }], {
    keyType: "ec",
    algorithm: "sha256",
    extensions: [
      { name: "basicConstraints", cA: true },
      {
        name: "subjectAltName",
        altNames: ["localhost", "shop.example", ...VENDORS].map((value) => ({ type: 2, value })),
      },
    ],
  });
  const { private: key, cert } = await certificate;
  const server = createServer({ key, cert }, listener).listen(port, "127.0.0.1");
  await once(server, "listening");
  const folder = mkdtempSync(join(tmpdir(), "tripwire-merchant-"));
  const caFile = join(folder, "ca.pem");
  writeFileSync(caFile, cert);

  return {
    origin: `https://localhost:${(server.address() as AddressInfo).port}`,
    listener: server,
    /** What an adapter in this process needs to reach it. */
    access: { privateHosts: ["localhost"], ca: cert },
    /** What a Tripwire process needs to reach it. */
    env: { TRIPWIRE_PRIVATE_HOSTS: "localhost", NODE_EXTRA_CA_CERTS: caFile },
    async close() {
      server.closeAllConnections();
      await new Promise((resolve) => server.close(resolve));
      rmSync(folder, { recursive: true, force: true });
    },
  };
}

function play(move: Move, response: ServerResponse): void {
  if (move === "hang") return;
  if (move === "reset") return void response.destroy();
  const { status, headers, body = "", unfinished } = move;
  const isRaw = typeof body === "string" || body instanceof Uint8Array;
  response.writeHead(status, { "content-type": isRaw ? "text/plain" : "application/json", ...headers });
  const bytes = isRaw ? body : JSON.stringify(body);
  if (unfinished) response.write(bytes, () => play(unfinished, response));
  else response.end(bytes);
}

/** A merchant that answers each path from a script, and keeps every request it was sent. */
export async function startMerchant(port = 0) {
  const scripts = new Map<string, Script>();
  const requests: SeenRequest[] = [];

  const server = await serveHttps(async (incoming, response) => {
    const { method = "GET", url: path = "/", headers } = incoming;
    const payment = (headers["payment-signature"] ?? headers["x-payment"])?.toString();
    const request = { method, path, headers, payment, body: await text(incoming).catch(() => "") };
    requests.push(request);
    const script = scripts.get(path.replace(/\?.*/, "")) ?? { status: 404 };
    play(typeof script === "function" ? await script(request) : script, response);
  }, port);

  /** Returns the URL. Without a path, it takes a fresh one. */
  function route(script: Script, path = `/items/${scripts.size + 1}`): string {
    scripts.set(path, script);
    return server.origin + path;
  }

  return {
    ...server,
    route,
    /** A URL that quotes this price in x402 v2, as USDC on Base. */
    quoting: (priceUsd: number | string, path?: string) => route(v2Quote([offer(priceUsd)]), path),
    requestsTo: (url: string) => requests.filter(({ path }) => server.origin + path === url),
  };
}
