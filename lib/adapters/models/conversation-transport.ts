import { callService, jsonOrUndefined, quoteService } from "@/lib/adapters/service-call";
import { TripwireError } from "@/lib/core/errors";
import type { ModelSettings } from "@/lib/config/payout-agent";
import { errorText, parseCompletion } from "./chat-reply";
import { DEFAULT_TIMEOUT_MS } from "./endpoint";

export const MAX_REPLY_TOKENS = 4096;

const STATUS_FIXES: Record<number, string> = {
  401: "Check its API key.",
  404: "Check TRIPWIRE_MODEL and TRIPWIRE_MODEL_BASE_URL.",
  429: "It is limiting requests: try again shortly.",
};

export function modelFailure({ label, apiKey }: ModelSettings, why: string, fix = ""): TripwireError {
  return new TripwireError(
    "unavailable",
    `${label} ${quoteService(why, apiKey).replace(/[.: ]+$/, "")}. ${fix}`.trim(),
  );
}

/**
 * Makes one library call, with the library's own retries. Its headers are replaced, because each library adds some
 * from variables that were meant for another program; replies are bounded, and no redirect is followed.
 */
export async function throughLibrary(
  settings: ModelSettings,
  { headers, signal }: { headers: Record<string, string>; signal?: AbortSignal },
  call: (fetch: typeof globalThis.fetch, signal: AbortSignal) => Promise<Response>,
): Promise<unknown> {
  const deadline = AbortSignal.any([AbortSignal.timeout(DEFAULT_TIMEOUT_MS), ...(signal ? [signal] : [])]);
  let failure = modelFailure(settings, "did not answer in time");
  const fetch: typeof globalThis.fetch = async (url, init) => {
    const sent = { accept: "application/json", "content-type": "application/json", ...headers };
    const result = await callService(String(url), {
      method: "POST",
      body: init?.body,
      headers: sent,
      signal: deadline,
      timeoutMs: DEFAULT_TIMEOUT_MS,
    });
    if ("fault" in result) throw (failure = modelFailure(settings, result.reason));
    const why = `failed (HTTP ${result.status}): ${errorText(parseCompletion(result.text).error)}`;
    failure = modelFailure(settings, why, STATUS_FIXES[result.status]);
    return new Response(result.text || null, result);
  };
  const response = await call(fetch, deadline).catch(() => Promise.reject(failure));
  return jsonOrUndefined(await response.text());
}
