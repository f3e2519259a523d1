import { setTimeout as sleep } from "node:timers/promises";
import OpenAI from "openai";
import { type CallFault, type CallResult, callService, quoteService } from "@/lib/adapters/service-call";
import { SECOND } from "@/lib/core/time";
import type { Micros } from "@/lib/core/money/usd";
import { errorText, parseCompletion, readAnswer, type ReplyFault } from "./chat-reply";
import { type ChatQuestion, chatRequest, servTools } from "./chat-request";
import {
  apiRoot,
  authorization,
  type ChatEndpoint,
  DEFAULT_TIMEOUT_MS,
  endpointName,
  modelId,
  tokenCostMicros,
} from "./endpoint";

const RETRY_PAUSE_MS = 250;

/** For a receipt. The SERV fields say what was asked for: no reply tells which features really ran. */
export interface ChatEvidence {
  model: string;
  attempts: number;
  requestId?: string;
  promptTokens?: number;
  completionTokens?: number;
  reasoningTokens?: number;
  features?: string;
  servTools?: string[];
  promptGuard?: "requested" | "triggered";
}

type Outcome<Answer> =
  | { state: "answered"; value: Answer }
  /** `reason` is a whole sentence, safe to show. */
  | { state: "failed"; fault: CallFault | ReplyFault | "http_error"; reason: string };

/** The cost is tokens times price, which is a floor: SERV may bill its features on top. */
export type ChatAnswer<Answer> = Outcome<Answer> & { costMicros: Micros; evidence: ChatEvidence };

/** A call that was cut off, or answered without its usage, may be billed, and the daily budget must not read it as free. */
export function isCostUnknown(answer: ChatAnswer<unknown>): boolean {
  if (answer.state === "answered") return answer.evidence.promptTokens === undefined;
  return answer.fault === "timeout" || answer.fault === "too_large";
}

export interface StructuredChat {
  readonly name: string;
  /** Whatever goes wrong at the endpoint comes back as `failed`. */
  ask<Answer>(question: ChatQuestion<Answer>): Promise<ChatAnswer<Answer>>;
}

/** One attempt. The library speaks the protocol; our transport bounds the reply and keeps it whole, errors included. */
async function attempt(
  endpoint: ChatEndpoint,
  question: ChatQuestion<unknown>,
  signal: AbortSignal,
): Promise<CallResult> {
  let result: CallResult | undefined;
  const client = new OpenAI({
    baseURL: apiRoot(endpoint),
    // Each of these would otherwise come from an OPENAI_* variable that was meant for another program.
    apiKey: "set-by-the-transport",
    adminAPIKey: null,
    organization: null,
    project: null,
    webhookSecret: null,
    logLevel: "off",
    maxRetries: 0,
    fetch: async (url, init) => {
      // The library's headers are dropped, because no option stops it from adding OPENAI_CUSTOM_HEADERS to them.
      const headers = { accept: "application/json", "content-type": "application/json", ...authorization(endpoint) };
      result = await callService(String(url), {
        method: init?.method,
        body: init?.body,
        headers,
        signal,
        timeoutMs: 600_000,
      });
      return "fault" in result ? Response.error() : new Response(result.text || null, result);
    },
  });
  try {
    await client.chat.completions.create(chatRequest(endpoint, question)).asResponse();
  } catch (error) {
    if (!result) throw error;
  }
  return result ?? { fault: "connection", reason: "was never called" };
}

/** A timeout may have been billed, and a refusal asked again may slip through, so neither is retried. */
function retryPauseMs(result: CallResult): number | undefined {
  if ("fault" in result) return result.fault === "connection" ? RETRY_PAUSE_MS : undefined;
  if (result.status !== 429 && result.status < 500) return undefined;
  const asked = result.headers.get("retry-after");
  if (!asked) return RETRY_PAUSE_MS;
  const pauseMs = /^\d+$/.test(asked) ? Number(asked) * SECOND : Date.parse(asked) - Date.now();
  return pauseMs >= 0 ? pauseMs : RETRY_PAUSE_MS;
}

async function callWithOneRetry(
  endpoint: ChatEndpoint,
  question: ChatQuestion<unknown>,
): Promise<{ result: CallResult; attempts: number }> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = endpoint;
  const [signal, endsAt] = [AbortSignal.timeout(timeoutMs), performance.now() + timeoutMs];
  const result = await attempt(endpoint, question, signal);
  const pauseMs = retryPauseMs(result);
  if (pauseMs === undefined || performance.now() + pauseMs >= endsAt) return { result, attempts: 1 };
  await sleep(pauseMs);
  return { result: await attempt(endpoint, question, signal), attempts: 2 };
}

const STATUS_MEANINGS: Record<number, string> = {
  401: "refused the key",
  402: "is out of balance",
  404: "does not know that path or model",
  429: "is limiting requests",
};

async function ask<Answer>(endpoint: ChatEndpoint, question: ChatQuestion<Answer>): Promise<ChatAnswer<Answer>> {
  const { result, attempts } = await callWithOneRetry(endpoint, question);
  const tools = servTools(endpoint, question.shadowHint).map((tool) => tool.function.name);
  const guarded = tools.length > 0;
  const evidence: ChatEvidence = { model: modelId(endpoint), attempts };
  if (guarded) {
    Object.assign(evidence, { features: endpoint.features || "plain", servTools: tools, promptGuard: "requested" });
  }
  const failed = (fault: CallFault | ReplyFault | "http_error", why: string): Outcome<Answer> => {
    const reason = `${endpointName(endpoint)} ${quoteService(why, endpoint.apiKey).replace(/[.: ]+$/, "")}.`;
    return { state: "failed", fault, reason };
  };
  if ("fault" in result) return { ...failed(result.fault, result.reason), costMicros: 0, evidence };

  const reply = parseCompletion(result.text);
  const { usage } = reply;
  const requestId = result.headers.get("x-openserv-request-id") ?? reply.id;
  evidence.requestId = requestId && quoteService(requestId, endpoint.apiKey, 100);
  evidence.promptTokens = usage?.prompt_tokens;
  evidence.completionTokens = usage?.completion_tokens;
  evidence.reasoningTokens = usage?.completion_tokens_details?.reasoning_tokens;
  const costMicros = tokenCostMicros(endpoint, usage?.prompt_tokens ?? 0, usage?.completion_tokens ?? 0);

  if (result.status !== 200) {
    const why = `${STATUS_MEANINGS[result.status] ?? "failed"} (HTTP ${result.status}): ${errorText(reply.error)}`;
    return { ...failed("http_error", why), costMicros, evidence };
  }
  const reading = readAnswer(reply, question.schema, guarded);
  if ("value" in reading) return { state: "answered", value: reading.value, costMicros, evidence };
  if (reading.fault === "prompt_guard") evidence.promptGuard = "triggered";
  return { ...failed(reading.fault, reading.reason), costMicros, evidence };
}

export function createStructuredChat(endpoint: ChatEndpoint): StructuredChat {
  return { name: endpointName(endpoint), ask: (question) => ask(endpoint, question) };
}
