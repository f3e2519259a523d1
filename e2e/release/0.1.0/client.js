// lib/client/errors.ts
var TripwireApiError = class extends Error {
  constructor(code, message, status, issues = [], retryAfterSeconds) {
    super(message);
    this.code = code;
    this.status = status;
    this.issues = issues;
    this.retryAfterSeconds = retryAfterSeconds;
  }
  code;
  status;
  issues;
  retryAfterSeconds;
  name = "TripwireApiError";
  /** Set when the call was a payment. Repeating it with this key never pays twice. */
  requestKey;
};
var ADVICE = {
  blocked: "Tripwire blocked this payment. Do not retry it or pay another way.",
  pending: "The payment is still being decided and may yet be paid. Repeat the call only with the same requestKey.",
  unknown: "The payment may have been made. Do not retry it or pay another way: the owner has to check it.",
  undelivered: "The payment was approved, but Tripwire holds no whole response for it. Do not pay again.",
  unpayable: "The request was not submitted and nothing was paid."
};
var PaymentRefusal = class extends Error {
  /** `receipt` is absent only for `unpayable`. */
  constructor(kind, detail, receipt) {
    super(`${ADVICE[kind]} ${detail}`.trim());
    this.kind = kind;
    this.receipt = receipt;
  }
  kind;
  receipt;
  name = "PaymentRefusal";
};

// lib/client/connection.ts
var RETRY_PAUSES_MS = [250, 1e3, 3e3];
function deadline(timeoutMs, signal) {
  const timeout = AbortSignal.timeout(timeoutMs);
  timeout.addEventListener("abort", () => void 0);
  return signal ? AbortSignal.any([timeout, signal]) : timeout;
}
async function refusalOf(response, url) {
  const body = await response.json().catch(() => null);
  if (typeof body?.error !== "string" || !body.code) {
    const message = `${url} answered HTTP ${response.status}, and not as Tripwire does. Check the address.`;
    return new TripwireApiError("unreachable", message, response.status);
  }
  const retryAfterSeconds = Number(response.headers.get("retry-after")) || void 0;
  return new TripwireApiError(body.code, body.error, response.status, body.issues, retryAfterSeconds);
}
async function overNetwork(url, signal, run) {
  try {
    return await run();
  } catch (error) {
    if (error instanceof TripwireApiError || signal?.aborted) throw error;
    const fix = "Check that it is running (`tripwire start`) and that the address is right.";
    throw new TripwireApiError("unreachable", `Tripwire at ${url} gave no readable answer. ${fix}`);
  }
}
async function withRetries(signal, attempt) {
  for (const pauseMs of RETRY_PAUSES_MS) {
    try {
      return await attempt();
    } catch (error) {
      if (!(error instanceof TripwireApiError) || (error.status ?? 500) < 500) throw error;
      await new Promise((resolve) => setTimeout(resolve, pauseMs));
      signal?.throwIfAborted();
    }
  }
  return attempt();
}
function connect(options) {
  const url = (options.url ?? "http://127.0.0.1:8787").replace(/\/+$/, "");
  const agentKey = options.agentKey?.trim();
  const plainFetch = options.fetch ?? fetch.bind(globalThis);
  const send = (path, { body, headers, signal, timeoutMs = 6e4 } = {}) => overNetwork(url, signal, async () => {
    const response = await plainFetch(url + path, {
      method: body === void 0 ? "GET" : "POST",
      headers: {
        ...body !== void 0 && { "content-type": "application/json" },
        ...agentKey && { authorization: `Bearer ${agentKey}` },
        ...headers
      },
      body: JSON.stringify(body),
      redirect: "manual",
      signal: deadline(timeoutMs, signal)
    });
    if (!response.ok) throw await refusalOf(response, url);
    return response;
  });
  return {
    url,
    fetch: plainFetch,
    send,
    json: (path, call) => overNetwork(url, call?.signal, async () => (await send(path, call)).json())
  };
}

// lib/client/asking-price.ts
var UNITS_PER_USD = 1e6;
var MAX_QUOTE_LENGTH = 64 * 1024;
async function startOfBody({ body }) {
  let text = "";
  for await (const chunk of body?.pipeThrough(new TextDecoderStream()) ?? []) {
    text += chunk;
    if (text.length > MAX_QUOTE_LENGTH) break;
  }
  return text;
}
async function askingPriceUsd(response) {
  try {
    const header = response.headers.get("payment-required");
    if (header) await response.body?.cancel();
    const quote = JSON.parse(header ? atob(header) : await startOfBody(response));
    const dearest = Math.max(...(quote.accepts ?? []).map((offer) => Number(offer.amount ?? offer.maxAmountRequired)));
    return dearest >= 1 ? dearest / UNITS_PER_USD : void 0;
  } catch {
    return void 0;
  }
}

// lib/client/payments.ts
var LONGEST_POLL_SECONDS = 25;
var DECIDED = ["approved", "blocked", "payment_unknown"];
var isDecided = ({ status }) => DECIDED.includes(status);
var receiptPath = (id) => `/api/receipts/${encodeURIComponent(id)}`;
function countdown(waitSeconds) {
  const endsAt = performance.now() + waitSeconds * 1e3;
  return () => Math.max(0, Math.min(LONGEST_POLL_SECONDS, Math.round((endsAt - performance.now()) / 1e3)));
}
async function follow(server, first, wait, signal) {
  let receipt = first;
  while (!isDecided(receipt) && wait() > 0) {
    receipt = await withRetries(signal, () => server.json(`${receiptPath(first.id)}?wait=${wait()}`, { signal }));
  }
  return receipt;
}
async function readReceipt(server, id, options = {}) {
  const { waitSeconds = 0, signal } = options;
  const wait = countdown(waitSeconds);
  return follow(server, await withRetries(signal, () => server.json(receiptPath(id), { signal })), wait, signal);
}
async function pay(server, intent, options = {}) {
  const { waitSeconds = 120, signal } = options;
  const wait = countdown(waitSeconds);
  const requestKey = intent.requestKey ?? crypto.randomUUID();
  try {
    const { id, result } = await withRetries(
      signal,
      () => server.json(`/api/intents?wait=${wait()}`, {
        body: { ...intent, requestKey },
        signal
      })
    );
    return await follow(server, result ?? await readReceipt(server, id, { signal }), wait, signal);
  } catch (error) {
    if (error instanceof TripwireApiError) error.requestKey = requestKey;
    throw error;
  }
}
function download(server, id, signal) {
  const read = async () => (await server.send(`${receiptPath(id)}/response`, { signal })).arrayBuffer();
  return withRetries(signal, () => overNetwork(server.url, signal, read));
}

// lib/client/paying-fetch.ts
var TRANSPORT_HEADERS = /^(host|connection|keep-alive|content-length|transfer-encoding|accept-encoding)$/;
var BODILESS_STATUSES = [204, 205, 304];
function exactNumbers(_key, value) {
  if (typeof value === "number" && Math.abs(value) > Number.MAX_SAFE_INTEGER) throw new RangeError();
  return value;
}
async function jsonBody(request) {
  const text = await request.text();
  try {
    return text === "" ? void 0 : JSON.parse(text, exactNumbers);
  } catch {
    throw new PaymentRefusal("unpayable", "Tripwire can repeat only a JSON body, with big numbers written as strings.");
  }
}
async function intentFor(request, quote, purchase) {
  const { maxUsd, waitSeconds, ...described } = purchase;
  const priceUsd = await askingPriceUsd(quote);
  const url = new URL(quote.redirected ? quote.url : request.url);
  if (quote.redirected && (url.origin !== new URL(request.url).origin || request.method !== "GET")) {
    throw new PaymentRefusal("unpayable", `The 402 came from a redirect to ${url.origin}. Call that address yourself.`);
  }
  const headers = [...request.headers].filter(
    // `fetch` labels any string body as text/plain when it is given no type.
    ([name, value]) => !TRANSPORT_HEADERS.test(name) && !(name === "content-type" && value.startsWith("text/plain"))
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
    headers: headers.length > 0 ? Object.fromEntries(headers) : void 0,
    body: await jsonBody(request)
  };
}
async function boughtResponse(server, receipt, signal) {
  const { id, status, code, response, steps, payment } = receipt;
  const refusal = (kind, why = "") => new PaymentRefusal(kind, `Receipt ${id}. ${why}`, receipt);
  const delivered = response !== void 0 && response.status < 300;
  if (status === "payment_unknown" && !delivered) throw refusal("unknown");
  if (status === "blocked" && !(code === "nothing_to_pay" && response)) {
    throw refusal("blocked", `${code}: ${payment?.userMessage ?? payment?.error ?? steps.at(-1)?.reasons.join(" ")}`);
  }
  if (!isDecided(receipt)) throw refusal("pending");
  if (!response) throw refusal("undelivered", payment?.mode === "mock" ? "The simulated rail calls no merchant." : "");
  if (response.incomplete)
    throw refusal("undelivered", "The merchant's reply was cut short; `download` gives what came.");
  const headers = { "content-type": response.contentType, "tripwire-receipt": id, "tripwire-status": status };
  if (BODILESS_STATUSES.includes(response.status)) return new Response(null, { status: response.status, headers });
  const body = await download(server, id, signal).catch((error) => {
    throw refusal("undelivered", error.message);
  });
  return new Response(body, { status: response.status, headers });
}
function payingFetch(server, defaults) {
  return async (input, { tripwire: overrides, ...init } = {}) => {
    const request = new Request(input, init);
    const response = await server.fetch(request.clone());
    if (response.status !== 402) return response;
    const purchase = { ...defaults, ...overrides };
    const { signal } = request;
    const intent = await intentFor(request, response, purchase);
    return boughtResponse(server, await pay(server, intent, { waitSeconds: purchase.waitSeconds, signal }), signal);
  };
}

// lib/client/index.ts
function createClient(options = {}) {
  const server = connect(options);
  return {
    pay: (intent, waiting) => pay(server, intent, waiting),
    receipt: (id, waiting) => readReceipt(server, id, waiting),
    receipts(query = {}) {
      const given = Object.entries(query).flatMap(([name, value]) => value === void 0 ? [] : [[name, `${value}`]]);
      return server.json(`/api/receipts?${new URLSearchParams(given)}`);
    },
    download: (id) => download(server, id),
    cancel: (id) => server.json(`${receiptPath(id)}/cancel`, { body: {} }),
    policy: () => server.json("/api/agent/policy"),
    wrapFetch: (purchase) => payingFetch(server, purchase)
  };
}
export {
  PaymentRefusal,
  TripwireApiError,
  createClient
};
