import { callService } from "@/lib/adapters/service-call";
import { TripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";

export const API_VERSION = "2026-08-21";

const TIMEOUT_MS = 30 * SECOND;
const MAX_REPLY_BYTES = 20_000_000;

export interface WireRequest {
  method: "GET" | "POST";
  /** After `/api/v1`. */
  path: string;
  query: Record<string, string>;
  headers: Record<string, string>;
  body?: unknown;
}

export interface WireReply {
  status: number;
  text: string;
  retryAfter?: string;
}

/** Carries one request, once. The simulator is a transport too, so the demo runs the real client. */
export type Transport = (request: WireRequest) => Promise<WireReply>;

export function unavailable(problem: string, fix = "Try again shortly, or run `tripwire doctor`."): TripwireError {
  return new TripwireError("unavailable", `Airwallex ${problem}. ${fix}`);
}

export function httpTransport(baseUrl: string, timeoutMs = TIMEOUT_MS): Transport {
  const root = baseUrl.replace(/\/*(api\/v1\/*)?$/, "/api/v1");
  return async ({ method, path, query, headers, body }) => {
    const url = new URL(root + path);
    url.search = new URLSearchParams(query).toString();
    const reply = await callService(url, {
      method,
      headers: { "content-type": "application/json", ...headers },
      json: body,
      timeoutMs,
      maxReplyBytes: MAX_REPLY_BYTES,
    });
    if ("fault" in reply) throw unavailable(reply.reason);
    return { status: reply.status, text: reply.text, retryAfter: reply.headers.get("retry-after") ?? undefined };
  };
}
