import { base64Of, isJsonObject, type JsonObject, parseBase64Json } from "@/lib/adapters/x402/offers/offer";
import { type Json, sha256 } from "@/lib/core/json";
import { SECOND } from "@/lib/core/time";
import {
  type CallOptions,
  type Exchange,
  MAX_QUOTE_BYTES,
  type MerchantRequest,
  type MerchantResponse,
  type Merchants,
  type Unpaid,
} from "@/lib/payments/merchants";
import { MAX_RESULT_BYTES, type RemoteCall, remoteCallIn } from "@/lib/payments/remote-calls";
import { editJson, findMessage } from "@/lib/system/json-messages";
import { firstBytes } from "@/lib/system/streams";
import { a2a } from "./a2a";
import { mcp } from "./mcp";

/** What one message of an answer says about payment. It may be the last, and say nothing. */
export interface Word {
  /** A demand for payment, with what a payment must name to meet it. */
  demand?: { quote: JsonObject; thread: JsonObject };
  receipt?: JsonObject;
  /** The payment was turned down. */
  complaint?: string;
}

/** A protocol that carries x402 inside its own messages. */
export interface Carrier {
  /** Undefined for a message that leaves the call open. */
  read(result: JsonObject): Word | undefined;
  /** The call's parameters, with the payment in them. Every try of one payment gets the same `id`. */
  withPayment(params: RemoteCall["params"], payment: JsonObject, thread: JsonObject, id: string): object;
  headers?: Record<string, string>;
}

const CARRIERS = { mcp, a2a };
/** A free tool's progress is held back no longer than this, in case a quote follows it. */
const QUOTE_PATIENCE_MS = 2 * SECOND;

function wordIn({ protocol, id }: RemoteCall, message: unknown): Word | "none" | undefined {
  const json = message as Json;
  if (!isJsonObject(json)) return "none";
  // A server's own request has to reach the client before any result can come.
  if ("method" in json) return "id" in json ? "none" : undefined;
  try {
    return json.id === id && isJsonObject(json.result) ? CARRIERS[protocol].read(json.result) : "none";
  } catch {
    // It nests too deeply to be read.
    return "none";
  }
}

/** A quote inside the answer to an MCP tool call or an A2A message, as a challenge. Any other answer comes back whole. */
export async function readCarriedQuote(
  request: Pick<MerchantRequest, "method" | "body" | "content">,
  response: MerchantResponse,
): Promise<Unpaid> {
  const call = request.method === "POST" && response.status === 200 ? await remoteCallIn(request) : undefined;
  if (!call) return { response };
  const { found, body } = await findMessage(response, {
    maxBytes: MAX_QUOTE_BYTES,
    patienceMs: QUOTE_PATIENCE_MS,
    judge: (message) => wordIn(call, message),
  });
  if (!found?.demand) return { response: { ...response, body } };
  await firstBytes(body, 0);
  const { quote, thread } = found.demand;
  return { challenge: { headers: {}, body: Buffer.from(JSON.stringify(quote)), isWhole: true, carrier: thread } };
}

/** The answer as HTTP would have put it: a receipt in a header, and a refusal as a 402. */
async function asHttp(call: RemoteCall, response: MerchantResponse): Promise<MerchantResponse> {
  const { found, body } = await findMessage(response, {
    maxBytes: MAX_RESULT_BYTES,
    judge: (message) => wordIn(call, message),
  });
  const { receipt, demand, complaint } = found ?? {};
  const isRefused = demand !== undefined || complaint !== undefined;
  const { success, transaction, network, errorReason, amount } = receipt ?? {};
  const error = demand?.quote.error ?? complaint;
  const told = {
    ...(receipt && { "payment-response": base64Of({ success, transaction, network, errorReason, amount }) }),
    ...(isRefused && { "payment-required": base64Of({ error: typeof error === "string" ? error : undefined }) }),
  };
  return { status: isRefused ? 402 : response.status, headers: { ...response.headers, ...told }, body };
}

/** Sends a signed request with its payment moved from the header into the call. Every try sends the same bytes. */
export async function callWithCarriedPayment(
  merchants: Merchants,
  request: MerchantRequest,
  thread: JsonObject,
  options: CallOptions,
): Promise<Exchange> {
  const { "payment-signature": v2, "x-payment": v1, ...headers } = request.headers;
  const signed = v2 ?? v1 ?? "";
  const [call, payment] = [await remoteCallIn(request), parseBase64Json(signed)];
  if (!call || !payment) return { state: "failed", reason: "the call could not be read again", connected: false };

  const carrier = CARRIERS[call.protocol];
  const text = editJson(call.text, (sent) => ({
    ...sent,
    params: carrier.withPayment(sent.params as RemoteCall["params"], payment, thread, sha256(signed).slice(0, 32)),
  }));
  const bytes = Buffer.from(text);
  const paid = {
    ...request,
    headers: { "content-type": "application/json", ...carrier.headers, ...headers },
    content: { bytes: bytes.length, read: () => [bytes] },
  };
  const exchange = await merchants.call(paid, options);
  if (exchange.state !== "answered" || exchange.response.status !== 200) return exchange;
  return { state: "answered", response: await asHttp(call, exchange.response) };
}
