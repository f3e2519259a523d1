import { once } from "node:events";
import { createServer, type IncomingMessage, type Server } from "node:http";
import { Readable } from "node:stream";
import ipaddr from "ipaddr.js";
import { MAX_WEBHOOK_BYTES, WEBHOOK_PATH } from "@/lib/adapters/airwallex/webhook";
import { TripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import { readBody } from "@/lib/http/body";
import { canonicalAddress } from "@/lib/http/guards/client-address";
import { errorReply, jsonReply } from "@/lib/http/reply";
import { checkSender, takeWebhook } from "@/lib/http/routes/payouts/webhook";
import type { Runtime } from "@/lib/runtime/runtime";

const REQUEST_TIMEOUT_MS = 10 * SECOND;
const READ_HEADERS = ["content-length", "x-timestamp", "x-signature"];

/** A Cloudflare tunnel on this machine names the true sender. From anywhere else that header is only a claim. */
function senderOf({ socket, headers }: IncomingMessage): string {
  const peer = canonicalAddress(socket.remoteAddress ?? "");
  const isLocal = peer !== "unknown" && ipaddr.parse(peer).range() === "loopback";
  const forwarded = headers["cf-connecting-ip"];
  return isLocal && typeof forwarded === "string" ? canonicalAddress(forwarded) : peer;
}

async function answer(runtime: Runtime, incoming: IncomingMessage): Promise<Response> {
  if (incoming.url?.split("?")[0] !== WEBHOOK_PATH) return new Response(null, { status: 404 });
  if (incoming.method !== "POST") return new Response(null, { status: 405, headers: { allow: "POST" } });
  try {
    checkSender(runtime, senderOf(incoming));
    const headers = Object.entries(incoming.headers).flatMap(([name, value]): [string, string][] =>
      READ_HEADERS.includes(name) && typeof value === "string" ? [[name, value]] : [],
    );
    const init = { method: "POST", headers, body: Readable.toWeb(incoming), duplex: "half" };
    const request = new Request(`http://listener${WEBHOOK_PATH}`, init as RequestInit);
    return jsonReply(runtime, await takeWebhook(runtime, request.headers, await readBody(request, MAX_WEBHOOK_BYTES)));
  } catch (error) {
    return errorReply(runtime, error, "webhook listener");
  }
}

/** A server with one route, so that a tunnel to it exposes nothing else of Tripwire. */
export function webhookListener(runtime: Runtime): Server {
  const limits = { requestTimeout: REQUEST_TIMEOUT_MS, headersTimeout: REQUEST_TIMEOUT_MS };
  return createServer(limits, async (incoming, outgoing) => {
    const response = await answer(runtime, incoming);
    outgoing.writeHead(response.status, { ...Object.fromEntries(response.headers), connection: "close" });
    outgoing.end(await response.text());
  });
}

/** Listens, until the runtime closes, when a webhook secret is set and the port is not 0. */
export async function startWebhookListener(runtime: Runtime): Promise<void> {
  const { secret, port } = runtime.config.payouts.webhook;
  if (secret && port !== 0 && runtime.payouts) await listenForWebhooks(runtime);
}

export async function listenForWebhooks(runtime: Runtime): Promise<void> {
  const { host, payouts } = runtime.config;
  const { port } = payouts.webhook;
  try {
    await once(webhookListener(runtime).listen({ host, port, signal: runtime.closing }), "listening");
  } catch (error) {
    const fix = "Set TRIPWIRE_WEBHOOK_PORT to a free port, or to 0 for no listener.";
    throw new TripwireError(
      "unavailable",
      `Cannot listen for webhooks on port ${port} (${(error as NodeJS.ErrnoException).code}). ${fix}`,
    );
  }
}
