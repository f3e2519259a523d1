import { GATEWAY_PATH } from "@/lib/gateway/address";
import { MAX_BODY_BYTES } from "@/lib/http/body";
import { JsonReply } from "@/lib/http/reply";
import type { Route } from "@/lib/http/route";
import { submit } from "@/lib/http/routes/intents";
import { read } from "@/lib/http/routes/receipts";
import type { Runtime } from "@/lib/runtime/runtime";
import type { IncomingMessage, ServerResponse } from "node:http";
import { relayDirectly } from "./gateway";

const INTENTS = /^\/api\/intents(\?|$)/;
const RECEIPT = /^\/api\/receipts\/pi_\w+(\?|$)/;

/** Only requests that are plainly small take the short way. Next gets the rest, and the same handler judges them. */
function routeFor({ method, url = "", headers }: IncomingMessage): Route | undefined {
  if (method === "GET") return RECEIPT.test(url) ? read : undefined;
  return method === "POST" && INTENTS.test(url) && Number(headers["content-length"]) <= MAX_BODY_BYTES
    ? submit
    : undefined;
}

function bodyOf(incoming: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    const chunks: Buffer[] = [];
    incoming.on("data", (chunk: Buffer) => chunks.push(chunk));
    incoming.on("end", () => resolve(Buffer.concat(chunks))).on("error", reject);
  });
}

async function answer(
  route: Route,
  incoming: IncomingMessage,
  outgoing: ServerResponse,
  runtime: Runtime,
): Promise<void> {
  const { method, url, headers } = incoming;
  const bytes = method === "POST" ? await bodyOf(incoming) : undefined;
  const request = new Request(`http://localhost${url}`, { method, headers: headers as Record<string, string> });
  const reply = await route.reply(request, runtime, bytes);
  const [text, replyHeaders] =
    reply instanceof JsonReply ? [reply.text, reply.headers] : [await reply.text(), Object.fromEntries(reply.headers)];
  outgoing.writeHead(reply.status, { ...replyHeaders, "content-length": Buffer.byteLength(text) }).end(text);
}

/** Hands an agent's hot paths straight to their handlers, since Next's router costs more than a payment. False if it did not. */
export function answerDirectly(incoming: IncomingMessage, outgoing: ServerResponse, runtime: Runtime): boolean {
  if (GATEWAY_PATH.test(incoming.url ?? "")) {
    relayDirectly(incoming, outgoing, runtime).catch(() => outgoing.destroy());
    return true;
  }
  const route = routeFor(incoming);
  if (route) answer(route, incoming, outgoing, runtime).catch(() => outgoing.destroy());
  return route !== undefined;
}
