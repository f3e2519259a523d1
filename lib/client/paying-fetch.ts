import type { Receipt } from "@/lib/payments/receipts/schema";
import { askingPriceUsd } from "./asking-price";
import type { Connection } from "./connection";
import { PaymentRefusal } from "./errors";
import { download, isDecided, pay, type PaymentIntent } from "./payments";

/** What Tripwire is told about the purchases that a wrapped `fetch` makes. */
export interface Purchase {
  /** The task that the agent was given. */
  agentTask: string;
  /** The most that one request may cost. */
  maxUsd: number;
  /** "API call" unless given. */
  category?: string;
  /** The method and the path unless given. */
  purpose?: string;
  /** The URL's host unless given. */
  payee?: string;
  payeeName?: string;
  mandateId?: string;
  /** 120 unless given. */
  waitSeconds?: number;
}

/** A request key names one purchase, so it can be given for a call and not for the wrapper. */
type Overrides = Partial<Purchase> & { requestKey?: string };

export type PayingFetch = (
  input: string | URL | Request,
  init?: RequestInit & { tripwire?: Overrides },
) => Promise<Response>;

/** Tripwire sets these when it repeats the request. */
const TRANSPORT_HEADERS = /^(host|connection|keep-alive|content-length|transfer-encoding|accept-encoding)$/;
const BODILESS_STATUSES = [204, 205, 304];

function exactNumbers(_key: string, value: unknown): unknown {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new RangeError();
  return value;
}

async function jsonBody(request: Request): Promise<unknown> {
  const text = await request.text();
  try {
    return text === "" ? undefined : JSON.parse(text, exactNumbers);
  } catch {
    throw new PaymentRefusal("unpayable", "Tripwire can repeat only a JSON body, with big numbers written as strings.");
  }
}

async function intentFor(request: Request, quote: Response, purchase: Purchase & Overrides): Promise<PaymentIntent> {
  const { maxUsd, waitSeconds, ...described } = purchase;
  const priceUsd = await askingPriceUsd(quote);
  const url = new URL(quote.redirected ? quote.url : request.url);
  // The caller's headers and body were meant for the address it chose.
  if (quote.redirected && (url.origin !== new URL(request.url).origin || request.method !== "GET")) {
    throw new PaymentRefusal("unpayable", `The 402 came from a redirect to ${url.origin}. Call that address yourself.`);
  }
  const headers = [...request.headers].filter(
    // `fetch` labels any string body as text/plain when it is given no type.
    ([name, value]) => !TRANSPORT_HEADERS.test(name) && !(name === "content-type" && value.startsWith("text/plain")),
  );
  return {
    ...described,
    payee: purchase.payee ?? url.hostname,
    payeeName: purchase.payeeName ?? url.hostname,
    category: purchase.category ?? "API call",
    purpose: purchase.purpose ?? `${request.method} ${url.pathname}`.slice(0, 500),
    amountUsd: Math.min(maxUsd, priceUsd ?? maxUsd),
    url: url.href,
    method: request.method,
    headers: headers.length > 0 ? Object.fromEntries(headers) : undefined,
    body: await jsonBody(request),
  };
}

async function receiptResponse(server: Connection, receipt: Receipt, signal: AbortSignal): Promise<Response> {
  const { id, status, code, response, steps, payment } = receipt;
  const refusal = (kind: PaymentRefusal["kind"], why = ""): PaymentRefusal =>
    new PaymentRefusal(kind, `Receipt ${id}. ${why}`, receipt);

  // A merchant can deliver without confirming the payment. Holding the goods back would only invite a second try.
  const delivered = response !== undefined && response.status < 300;
  if (status === "payment_unknown" && !delivered) throw refusal("unknown");
  // `nothing_to_pay`: the merchant answered Tripwire's unpaid request, and that answer is what the caller wanted.
  if (status === "blocked" && !(code === "nothing_to_pay" && response)) {
    throw refusal("blocked", `${code}: ${payment?.userMessage ?? payment?.error ?? steps.at(-1)?.reasons.join(" ")}`);
  }
  if (!isDecided(receipt)) throw refusal("pending");
  if (!response) throw refusal("undelivered", payment?.mode === "mock" ? "The simulated rail calls no merchant." : "");
  if (response.incomplete)
    throw refusal("undelivered", "The merchant's reply was cut short; `download` gives what came.");

  const headers = { "content-type": response.contentType, "tripwire-receipt": id, "tripwire-status": status };
  if (BODILESS_STATUSES.includes(response.status)) return new Response(null, { status: response.status, headers });
  const body = await download(server, id, signal).catch((error: Error) => {
    throw refusal("undelivered", error.message);
  });
  return new Response(body, { status: response.status, headers });
}

export function payingFetch(server: Connection, defaults: Purchase): PayingFetch {
  return async (input, { tripwire: overrides, ...init } = {}) => {
    const request = new Request(input, init);
    const response = await server.fetch(request.clone());
    if (response.status !== 402) return response;

    const purchase = { ...defaults, ...overrides };
    const { signal } = request;
    const intent = await intentFor(request, response, purchase);
    return receiptResponse(server, await pay(server, intent, { waitSeconds: purchase.waitSeconds, signal }), signal);
  };
}
