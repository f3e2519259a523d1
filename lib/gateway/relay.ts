import { isTripwireError, TripwireError } from "@/lib/core/errors";
import { usdDecimal } from "@/lib/core/money/usd";
import { SECOND } from "@/lib/core/time";
import { IN_MEMORY_BYTES } from "@/lib/db/bodies/spool";
import type { HeaderSource } from "@/lib/http/guards/client-address";
import { bearerToken } from "@/lib/http/guards/identify";
import { checkHost, checkSameSite } from "@/lib/http/guards/site";
import { errorReply, JsonReply } from "@/lib/http/reply";
import { DEMO_AGENT } from "@/lib/http/routes/callers";
import { recogniseKey } from "@/lib/identity/agent-keys";
import type { MerchantResponse } from "@/lib/payments/merchants";
import { receiptOf } from "@/lib/payments/receipts/receipt";
import type { Receipt } from "@/lib/payments/receipts/schema";
import { holdsKey } from "@/lib/payments/request-body";
import type { Payment } from "@/lib/payments/state/payment";
import type { Runtime } from "@/lib/runtime/runtime";
import type { Chunks } from "@/lib/system/streams";
import { targetOf, throughGateway } from "./address";
import type { Call } from "./ask-merchant";
import { hasCredentials, type HeaderMap, headersForCaller, headersForMerchant } from "./headers";
import { type Purchase, purchase, tooLarge } from "./purchase";
import { termsOf } from "./terms";

/** A request to `/api/pay/…`, from Next or straight from the launcher. */
export interface GatewayRequest {
  method: string;
  /** With its query, as it was sent. */
  path: string;
  headers: HeaderMap;
  body: Chunks;
  signal: AbortSignal;
}

export type GatewayReply = MerchantResponse & Pick<Purchase, "onUnread">;

type Caller = Pick<Call, "agentId" | "checkKey">;

const COME_BACK = "Send the same request again to collect its answer; it will not be paid twice.";

/** The SDKs of OpenAI and Anthropic obey this. */
const NO_RETRY = { "x-should-retry": "false" };

/** Only an agent key pays here. A cookie is never read, and the owner's token is no agent key. */
async function agentOf(runtime: Runtime, headers: HeaderSource): Promise<Caller> {
  const own = headers.get("tripwire-key");
  for (const key of own === null ? [bearerToken(headers), headers.get("x-api-key")] : [own]) {
    const agent = key ? await recogniseKey(runtime, key) : undefined;
    if (agent) return agent;
  }
  // An SDK insists on some key, and the open demo has none to give it.
  if (!runtime.config.ownerToken) return { agentId: DEMO_AGENT };
  const how = "Send it as Tripwire-Key, Authorization: Bearer or X-Api-Key. The owner creates keys on the Agents page.";
  throw new TripwireError(
    "unauthorized",
    `The gateway needs an agent key, and this request has none that it knows. ${how}`,
  );
}

function explain({ status, steps, payment, response }: Receipt): string {
  const railSaid = [payment?.userMessage, payment?.error].filter(Boolean).join(" ");
  switch (status) {
    case "blocked":
      return `Tripwire did not pay. ${railSaid || steps.at(-1)?.reasons.join(" ")}`;
    case "pending_human":
      return `The payment is waiting for the owner. ${COME_BACK}`;
    case "pending_network":
      return `The payment is still being checked. ${COME_BACK}`;
    case "paying":
      return `The payment passed and is being made. ${COME_BACK}`;
    case "payment_unknown":
      return `The payment may have been made, and there is no answer to give. Do not pay again. ${railSaid}`.trim();
    case "approved":
      return `The payment was made, but the merchant's answer ${response ? "is not one that can be given" : "was lost"}. See the receipt.`;
  }
}

/** The body of the gateway's 402: a refusal, a wait, or an outcome with no answer to give. It holds no quote. */
function refusalOf(payment: Payment): Record<string, string> {
  const receipt = receiptOf(payment, "agent");
  const { id, status, retryAt, code = status === "approved" ? "no_answer" : status } = receipt;
  return { error: explain(receipt), code, status, id, receipt: `/api/receipts/${id}`, ...(retryAt && { retryAt }) };
}

function secondsUntil(time: string, now: number): string {
  return String(Math.max(1, Math.ceil((Date.parse(time) - now) / SECOND)));
}

function receiptHeaders({ id, status, countedMicros }: Payment): HeaderMap {
  // An unknown outcome counts as spent, but is not yet known to be paid.
  const paid: HeaderMap = status === "approved" ? { "tripwire-paid-usd": usdDecimal(countedMicros) } : {};
  return { "tripwire-receipt": id, "tripwire-status": status, ...paid };
}

function written({ status, headers, text }: JsonReply): MerchantResponse {
  const body = Buffer.from(text);
  return { status, headers: { ...headers, "content-length": String(body.length) }, body: [body] };
}

async function answer(runtime: Runtime, request: GatewayRequest): Promise<GatewayReply> {
  const source = { get: (name: string) => request.headers[name] ?? null };
  checkHost(source, runtime.config);
  // Any method can spend here, so a page on another site may not even read.
  checkSameSite(source, runtime.config);
  const agent = await agentOf(runtime, source);
  // Begun at once, however long the request then waits. Most share this read with their admission.
  const standing = agent.checkKey?.();
  standing?.catch(() => undefined);
  try {
    return await serve(runtime, request, agent);
  } catch (error) {
    // A key that no longer pays learns that, and nothing about its request.
    await standing;
    throw error;
  }
}

async function serve(runtime: Runtime, request: GatewayRequest, agent: Caller): Promise<GatewayReply> {
  const { method, body, signal } = request;
  const target = targetOf(request.path);
  const terms = termsOf(request.headers);
  if (method === "TRACE")
    throw new TripwireError("invalid_request", "TRACE would echo a payment's signature. Use another method.");
  const declaredBytes = Number(request.headers["content-length"] ?? (method === "GET" ? 0 : NaN));
  if (declaredBytes > runtime.config.limits.maxRequestBytes) throw tooLarge(runtime);

  const headers = headersForMerchant(request.headers, (value) => holdsKey(runtime, value), target.hasCrossedHosts);
  const { payment, response, onUnread } = await purchase(runtime, {
    ...agent,
    url: target.url,
    method,
    headers,
    body,
    isShort: declaredBytes <= IN_MEMORY_BYTES && !request.headers["transfer-encoding"],
    terms,
    signal,
  });
  const own = payment && receiptHeaders(payment);
  if (!response) {
    const refusal = payment && refusalOf(payment);
    const retry = refusal?.retryAt && { "Retry-After": secondsUntil(refusal.retryAt, runtime.clock.now()) };
    return written(new JsonReply(runtime, refusal, { status: 402, headers: { ...own, ...NO_RETRY, ...retry } }));
  }
  const relocate = (location: string): string | undefined => throughGateway(location, target, hasCredentials(headers));
  return { ...response, onUnread, headers: { ...headersForCaller(response.headers, relocate), ...own } };
}

/** The gateway, with its guards inside it. It never rejects, and the body of its reply throws where it breaks off. */
export async function relay(runtime: Runtime, request: GatewayRequest): Promise<GatewayReply> {
  try {
    return await answer(runtime, request);
  } catch (error) {
    const reply = errorReply(runtime, error, `${request.method} /api/pay`);
    const mayPass = reply.status === 429 || reply.status >= 500;
    // A merchant's error can have the same status and shape, but not this header.
    const own = { "tripwire-error": isTripwireError(error) ? error.code : "internal" };
    const headers = { ...Object.fromEntries(reply.headers), ...own, ...(!mayPass && NO_RETRY) };
    return written({ status: reply.status, headers, text: await reply.text() });
  }
}
