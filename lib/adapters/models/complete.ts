import { z } from "zod";
import { type CallFault, type CallResult, callService, quoteService, retryAfterMs } from "@/lib/adapters/service-call";
import type { ModelEndpoint } from "@/lib/config/models";
import { deadline, retry } from "@/lib/core/retry";
import { apiRoot, DEFAULT_TIMEOUT_MS, endpointName, modelId } from "./endpoint";
import { anthropic } from "./protocols/anthropic";
import { openAi } from "./protocols/openai";
import type { Completion, Prompt, Protocol, Usage } from "./protocols/protocol";

export interface ModelFailure {
  fault: CallFault | "http_error" | "broken_reply" | "refused" | "prompt_guard" | "unfinished" | "off_schema";
  /** A whole sentence, safe to show. */
  reason: string;
  status?: number;
}

/** What a receipt can say of a call, however it ended. */
export interface CallEvidence extends Usage {
  model: string;
  attempts: number;
  requestId?: string;
}

const STATUS_MEANINGS: Record<number, string> = {
  401: "refused the key",
  402: "is out of balance",
  404: "does not know that path or model",
  429: "is limiting requests",
};

/** An error is a string with some providers and `{message}` with others, and can arrive with status 200. */
const envelopeSchema = z.object({
  id: z.string().optional().catch(undefined),
  error: z.union([z.string(), z.object({ message: z.string() }).transform(({ message }) => message)]).catch(""),
});

export function protocolOf({ dialect }: ModelEndpoint): Protocol {
  return dialect === "anthropic" ? anthropic : openAi;
}

/** `why` continues a sentence that starts with the endpoint's name, and may quote the endpoint. */
export function modelFailure(endpoint: ModelEndpoint, fault: ModelFailure["fault"], why: string): ModelFailure {
  return { fault, reason: `${endpointName(endpoint)} ${quoteService(why, endpoint.apiKey).replace(/[.: ]+$/, "")}.` };
}

/** A timeout may have been billed, and a refusal asked again may slip through, so neither is repeated. */
function isPassing(result: CallResult): boolean | number {
  if ("fault" in result) return result.fault === "connection";
  return (result.status === 429 || result.status >= 500) && retryAfterMs(result.headers.get("retry-after"));
}

function outcomeOf(endpoint: ModelEndpoint, result: CallResult): Completion | ModelFailure {
  if ("fault" in result) return modelFailure(endpoint, result.fault, result.reason);
  const { status, json } = result;
  const { error = "" } = envelopeSchema.safeParse(json).data ?? {};
  if (status !== 200) {
    const why = `${STATUS_MEANINGS[status] ?? "failed"} (HTTP ${status}): ${error}`;
    return { ...modelFailure(endpoint, "http_error", why), status };
  }
  if ((json as { error?: unknown } | undefined)?.error) {
    return modelFailure(endpoint, "broken_reply", `reported an error: ${error}`);
  }
  const completion = protocolOf(endpoint).completion(json, endpoint);
  if (!completion) return modelFailure(endpoint, "broken_reply", "sent a reply that is not a model's answer");
  switch (completion.ending) {
    case "refused":
      return modelFailure(endpoint, "refused", "refused to answer, or its output filter stopped the answer");
    case "out_of_tokens":
      return modelFailure(endpoint, "unfinished", "ran out of tokens in the middle of a reply");
    default:
      return completion;
  }
}

/** Every call of a model goes through here. Whatever goes wrong at the endpoint comes back as a failure. */
export async function complete(
  endpoint: ModelEndpoint,
  prompt: Prompt,
  retries: number,
): Promise<{ outcome: Completion | ModelFailure; evidence: CallEvidence }> {
  const { timeoutMs = DEFAULT_TIMEOUT_MS } = endpoint;
  const protocol = protocolOf(endpoint);
  const signal = deadline(timeoutMs, prompt.signal);
  const request = { headers: protocol.headers(endpoint), json: protocol.request(endpoint, prompt), timeoutMs, signal };
  const evidence: CallEvidence = { model: modelId(endpoint), attempts: 0 };
  const send = (): Promise<CallResult> => {
    evidence.attempts++;
    return callService(apiRoot(endpoint) + protocol.path, request);
  };
  const result = await retry(send, { retries, forMs: timeoutMs, pauseMs: 250, signal, ifResult: isPassing });
  if ("status" in result) {
    const id = result.headers.get("x-openserv-request-id") ?? envelopeSchema.safeParse(result.json).data?.id;
    Object.assign(evidence, protocol.usage(result.json), { requestId: id && quoteService(id, endpoint.apiKey, 100) });
  }
  return { outcome: outcomeOf(endpoint, result), evidence };
}
