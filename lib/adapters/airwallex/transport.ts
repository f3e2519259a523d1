import { SECOND } from "@/lib/core/time";

export const API_VERSION = "2026-08-21";

const TIMEOUT_MS = 30 * SECOND;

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

export function httpTransport(baseUrl: string, timeoutMs = TIMEOUT_MS): Transport {
  const root = baseUrl.replace(/\/*(api\/v1\/*)?$/, "/api/v1");
  return async ({ method, path, query, headers, body }) => {
    const url = new URL(root + path);
    url.search = new URLSearchParams(query).toString();
    const response = await fetch(url, {
      method,
      headers: { "content-type": "application/json", ...headers },
      body: body === undefined ? undefined : JSON.stringify(body),
      // Following one would hand the key to another host, or repeat a create unasked.
      redirect: "error",
      cache: "no-store",
      signal: AbortSignal.timeout(timeoutMs),
    });
    const retryAfter = response.headers.get("retry-after") ?? undefined;
    return { status: response.status, text: await response.text(), retryAfter };
  };
}
