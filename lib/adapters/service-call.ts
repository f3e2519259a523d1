import { messageOf } from "@/lib/core/errors";
import { jsonOrUndefined } from "@/lib/core/json";
import { deadline } from "@/lib/core/retry";
import { SECOND } from "@/lib/core/time";
import { redactSecrets, secretHider } from "@/lib/screening/redact";

const MB = 1_000_000;
const MAX_QUOTE = 300;

export interface ServiceRequest {
  /** POST when there is a body, and otherwise GET, unless given. */
  method?: string;
  headers?: Record<string, string>;
  /** Sent as JSON, with its content type. */
  json?: unknown;
  /** Sent as it is. */
  body?: RequestInit["body"];
  /** For the whole exchange, reading the reply included. 15 seconds unless given. */
  timeoutMs?: number;
  signal?: AbortSignal;
  /** 1 MB unless given. */
  maxReplyBytes?: number;
}

export interface ServiceReply {
  status: number;
  /** The status is 2xx. */
  ok: boolean;
  headers: Headers;
  text: string;
  /** Undefined when the text is not JSON. */
  json: unknown;
}

export type CallFault = "timeout" | "connection" | "too_large";

/** A fault's `reason` continues a sentence that starts with the service's name. */
export type CallResult = ServiceReply | { fault: CallFault; reason: string };

/**
 * One request to a service that the owner configured. It never throws and never repeats. A redirect is handed back
 * unfollowed, so a credential goes to the configured address alone.
 */
export async function callService(url: string | URL, request: ServiceRequest = {}): Promise<CallResult> {
  const { json, body = JSON.stringify(json), timeoutMs = 15 * SECOND, maxReplyBytes = MB } = request;
  const signal = deadline(timeoutMs, request.signal);
  try {
    const response = await fetch(url, {
      method: request.method ?? (body === undefined ? "GET" : "POST"),
      headers: { ...(json !== undefined && { "content-type": "application/json" }), ...request.headers },
      body,
      signal,
      redirect: "manual",
      cache: "no-store",
    });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > maxReplyBytes) return { fault: "too_large", reason: `sent a reply of over ${maxReplyBytes / MB} MB` };
      chunks.push(chunk);
    }
    const text = Buffer.concat(chunks).toString();
    return { status: response.status, ok: response.ok, headers: response.headers, text, json: jsonOrUndefined(text) };
  } catch (error) {
    if (signal.aborted) return { fault: "timeout", reason: "did not answer in time" };
    // Only a network error has a cause. Any other message quotes the bad header or address, which may be the secret.
    const why = error instanceof Error && error.cause ? messageOf(error) : "its address or key is malformed";
    return { fault: "connection", reason: `could not be reached (${why || "no connection"})` };
  }
}

/** The wait that a `Retry-After` header asks for, in seconds or as a date. Zero when it asks for none. */
export function retryAfterMs(header: string | null | undefined): number {
  const asked = /^[\d.]+$/.test(header ?? "") ? Number(header) * SECOND : Date.parse(header ?? "") - Date.now();
  return asked > 0 ? asked : 0;
}

/** A service's own words, fit for a receipt: one bounded line, without the credential that errors like to echo. */
export function quoteService(text: string, secret: string | undefined, maxLength = MAX_QUOTE): string {
  const hidden = secretHider(secret ? [secret] : [])(text).slice(0, maxLength * 4);
  const line = redactSecrets(hidden)
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, " ")
    .trim();
  return (line.length > maxLength ? `${line.slice(0, maxLength - 1)}…` : line).replace(/\p{Surrogate}/gu, "");
}
