import { type Connection, overNetwork } from "./connection";
import { gatewayHeaders, type GatewayOptions, gatewayUrl, isOnGateway, merchantLocation } from "./gateway";

/** A request key names one purchase, so it can be given for a call and not as a default. */
export type CallOptions<Options> = Partial<Options> & { requestKey?: string };

export type FetchWith<Options> = (
  input: string | URL | Request,
  init?: RequestInit & { tripwire?: CallOptions<Options> },
) => Promise<Response>;

/** A request whose body, unless it is a stream, can be sent more than once. */
export interface Outgoing extends Pick<Request, "url" | "method" | "headers" | "redirect" | "signal"> {
  body: Blob | ReadableStream | null;
}

const MAX_REDIRECTS = 20;
const REDIRECTS = [301, 302, 303, 307, 308];
const PAYMENT_HEADERS = ["tripwire-receipt", "tripwire-status", "tripwire-paid-usd"];
const BODY_HEADERS = ["content-type", "content-length", "content-encoding", "content-language", "content-location"];

/** With the caller's own signal. The copy that a `Request` makes stops following it once that request is collected. */
export function requestOf(input: string | URL | Request, init: RequestInit): Request {
  const request = new Request(input, init);
  const signal = init.signal ?? (input instanceof Request ? input.signal : request.signal);
  return Object.defineProperty(request, "signal", { value: signal });
}

export async function outgoingOf(request: Request, isStream = false): Promise<Outgoing> {
  const { url, method, redirect, signal, body } = request;
  return {
    url,
    method,
    redirect,
    signal,
    headers: new Headers(request.headers),
    body: isStream ? body : body && (await request.blob()),
  };
}

function headersFor(server: Connection, { headers: own }: Outgoing, options: CallOptions<GatewayOptions>): Headers {
  const headers = new Headers(own);
  // The gateway would take a request that names another origin for a browser's, and refuse it.
  for (const name of ["origin", "sec-fetch-site"]) headers.delete(name);
  for (const [name, value] of Object.entries(gatewayHeaders(server.agentKey, options))) headers.set(name, value);
  if (options.requestKey) headers.set("idempotency-key", options.requestKey.replace(/[^ -~]+/g, encodeURIComponent));
  return headers;
}

/** A response with another body or other headers, which still says where it came from. */
export function rebuilt(
  response: Response,
  from: Pick<Response, "url" | "redirected">,
  body: BodyInit | null,
  headers = response.headers,
): Response {
  const { status, statusText } = response;
  const origin = { url: { value: from.url }, redirected: { value: from.redirected } };
  return Object.defineProperties(new Response(body, { status, statusText, headers }), origin);
}

/** The answer as the merchant would have given it. It names the payment even if a redirect was followed after that. */
function asFromMerchant(response: Response, url: string, redirected: boolean, paid: Response | undefined): Response {
  const headers = new Headers(response.headers);
  const location = headers.get("location");
  if (location) headers.set("location", merchantLocation(location));
  for (const [name, value] of paid?.headers ?? []) if (PAYMENT_HEADERS.includes(name)) headers.set(name, value);
  return rebuilt(response, { url, redirected }, response.body, headers);
}

const becomesGet = (status: number, method: string): boolean =>
  status === 303 ? method !== "HEAD" : status < 303 && method === "POST";

/**
 * Sends a request through the gateway, and follows redirects by the rules of `fetch`. It follows them itself, and only
 * within the gateway, because `fetch` would take `Tripwire-Key` wherever it was sent.
 */
export async function sendThroughGateway(
  server: Connection,
  request: Outgoing,
  options: CallOptions<GatewayOptions>,
): Promise<Response> {
  const { redirect, signal } = request;
  const headers = headersFor(server, request, options);
  let { url, method, body } = request;
  let address = gatewayUrl(server.url, new URL(url));
  let paid: Response | undefined;

  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const init = { method, headers, body, signal, redirect: "manual", duplex: "half" } as const;
    const response = await overNetwork(server.url, signal, () => server.fetch(address, init));
    if (response.headers.has("tripwire-receipt")) paid = response;
    const location = response.headers.get("location") ?? "";
    if (!REDIRECTS.includes(response.status) || redirect === "manual" || !isOnGateway(location))
      return asFromMerchant(response, url, redirects > 0, paid);

    // Read to its end, or the gateway would keep a paid redirect as an answer that nobody has collected.
    await response.body?.pipeTo(new WritableStream());
    if (redirect === "error") throw new TypeError(`${url} answered with a redirect, and the request allows none.`);
    if (becomesGet(response.status, method)) {
      [method, body] = ["GET", null];
      for (const name of BODY_HEADERS) headers.delete(name);
    }
    if (body instanceof ReadableStream)
      throw new TypeError(`${url} redirected a streamed body, which cannot be sent again.`);
    if (paid) headers.delete("idempotency-key");
    [url, address] = [merchantLocation(location), new URL(server.url + location)];
  }
  throw new TypeError(`${request.url} redirected more than ${MAX_REDIRECTS} times.`);
}

export function gatewayFetch(server: Connection, defaults: GatewayOptions): FetchWith<GatewayOptions> {
  return async (input, { tripwire: overrides, ...init } = {}) => {
    const request = requestOf(input, init);
    // Only https can be paid for.
    if (!request.url.startsWith("https:")) return server.fetch(request, { signal: request.signal });
    const isStream = Symbol.asyncIterator in Object(init.body);
    return sendThroughGateway(server, await outgoingOf(request, isStream), { ...defaults, ...overrides });
  };
}
