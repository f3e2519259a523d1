import type { Receipt } from "@/lib/payments/receipts/schema";
import { type Connection, refusalOf, withRetries } from "./connection";
import { PaymentRefusal, TripwireApiError } from "./errors";
import { DEFAULT_WAIT_SECONDS, type GatewayOptions } from "./gateway";
import {
  type CallOptions,
  type FetchWith,
  type Outgoing,
  outgoingOf,
  rebuilt,
  requestOf,
  sendThroughGateway,
} from "./gateway-fetch";
import { isDecided, LONGEST_POLL_SECONDS, readReceipt } from "./payments";

/** What Tripwire is told about the purchases that a wrapped `fetch` makes. */
export interface Purchase extends GatewayOptions {
  agentTask: string;
  maxUsd: number;
}

export type PayingFetch = FetchWith<Purchase>;

type Terms = Purchase & CallOptions<Purchase>;

/** What `fetch` calls any string body that it is given no type for. */
const UNLABELLED_TEXT = "text/plain;charset=UTF-8";

const isJson = (body: Blob): Promise<boolean> =>
  new Response(body).json().then(
    () => true,
    () => false,
  );

/** The request that met this 402, ready to be sent again. */
async function repeatOf(request: Request, quote: Response): Promise<Outgoing> {
  const url = new URL(quote.redirected ? quote.url : request.url);
  // The caller's headers and body were meant for the address it chose.
  if (quote.redirected && (url.origin !== new URL(request.url).origin || request.method !== "GET")) {
    throw new PaymentRefusal("unpayable", `The 402 came from a redirect to ${url.origin}. Call that address yourself.`);
  }
  if (url.protocol !== "https:") {
    throw new TripwireApiError("invalid_request", `${url.origin} asks for payment, but only https can be paid.`, 400);
  }
  const { headers, body, ...rest } = await outgoingOf(request);
  // Callers rely on JSON being labelled for them.
  const isUnlabelled = (headers.get("content-type") ?? UNLABELLED_TEXT) === UNLABELLED_TEXT;
  if (isUnlabelled && body instanceof Blob && (await isJson(body))) headers.set("content-type", "application/json");
  return { ...rest, headers, body, url: url.href };
}

function refusalFor(receipt: Receipt): PaymentRefusal {
  const { id, status, code, steps, payment } = receipt;
  const refusal = (kind: PaymentRefusal["kind"], why = ""): PaymentRefusal =>
    new PaymentRefusal(kind, `Receipt ${id}. ${why}`, receipt);

  if (status === "payment_unknown") return refusal("unknown");
  if (status === "blocked") {
    return refusal("blocked", `${code}: ${payment?.userMessage ?? payment?.error ?? steps.at(-1)?.reasons.join(" ")}`);
  }
  if (!isDecided(receipt)) return refusal("pending");
  return refusal("undelivered");
}

async function ask(server: Connection, request: Outgoing, terms: Terms): Promise<Response> {
  const attempt = async (): Promise<Response> => {
    const response = await sendThroughGateway(server, request, terms);
    if (response.headers.has("tripwire-error")) throw await refusalOf(response, server.url);
    return response;
  };
  // Without a key, an answer that Tripwire sent whole and the network lost would be bought again.
  return terms.requestKey === undefined ? attempt() : withRetries(request.signal, attempt);
}

/** A long wait is spent on the receipt, which outlasts a restart of the server. The same request then collects. */
async function decidedAnswer(server: Connection, request: Outgoing, terms: Terms): Promise<Response> {
  const { waitSeconds: wholeWait = DEFAULT_WAIT_SECONDS } = terms;
  const firstWait = { ...terms, waitSeconds: Math.min(wholeWait, LONGEST_POLL_SECONDS) };
  const response = await ask(server, request, firstWait);
  const id = response.headers.get("tripwire-receipt");
  if (!id || response.status !== 402) return response;

  await response.body?.cancel();
  const wasUndecided = /^(pending_|paying)/.test(response.headers.get("tripwire-status") ?? "");
  const receipt = await readReceipt(server, id, {
    waitSeconds: wholeWait - firstWait.waitSeconds,
    signal: request.signal,
  });
  const mayHaveAnswer = receipt.status === "approved" || receipt.response !== undefined;
  if (wasUndecided && mayHaveAnswer) return ask(server, request, firstWait);
  throw refusalFor(receipt);
}

async function buy(server: Connection, request: Outgoing, terms: Terms): Promise<Response> {
  const { signal } = request;
  const response = await decidedAnswer(server, request, terms);
  const [id, status] = [response.headers.get("tripwire-receipt"), response.headers.get("tripwire-status")];
  if (!id) return response;

  // A merchant can deliver without confirming the payment. Holding the goods back would only invite a second try.
  const isAnswer =
    status === "approved" ? response.status !== 402 : status === "payment_unknown" && response.status < 400;
  if (!isAnswer) {
    await response.body?.cancel();
    throw refusalFor(await readReceipt(server, id, { signal }));
  }
  // Anything but a stream of events is read whole first, so that an answer which breaks off is a refusal.
  if (!response.body || response.headers.get("content-type")?.startsWith("text/event-stream")) return response;
  const body = await response.blob().catch(async () => {
    signal.throwIfAborted();
    const detail = `Receipt ${id}. The reply was cut short; \`download\` gives what came.`;
    throw new PaymentRefusal("undelivered", detail, await readReceipt(server, id, { signal }));
  });
  return rebuilt(response, response, body);
}

export function payingFetch(server: Connection, defaults: Purchase): PayingFetch {
  return async (input, { tripwire: overrides, ...init } = {}) => {
    const request = requestOf(input, init);
    const response = await server.fetch(request.clone(), { signal: request.signal });
    if (response.status !== 402) return response;
    await response.body?.cancel();

    const terms = { category: "API call", ...defaults, ...overrides };
    return buy(server, await repeatOf(request, response), terms).catch((error) => {
      if (error instanceof TripwireApiError) error.requestKey = terms.requestKey;
      throw error;
    });
  };
}
