import { messageOf } from "@/lib/core/errors";
import { redactSecrets, secretHider } from "@/lib/screening/redact";

const MAX_REPLY_BYTES = 1_000_000;
const MAX_QUOTE = 300;

export type CallFault = "timeout" | "connection" | "too_large";

export interface ServiceReply {
  status: number;
  headers: Headers;
  text: string;
}

export type CallResult = ServiceReply | { fault: CallFault; reason: string };

/**
 * One request to a service that the owner configured. The signal also covers reading the body, and a redirect is
 * handed back unfollowed, so a credential goes to the configured address alone.
 */
export async function callService(url: string, init: RequestInit & { signal: AbortSignal }): Promise<CallResult> {
  try {
    const response = await fetch(url, { ...init, redirect: "manual", cache: "no-store" });
    const chunks: Uint8Array[] = [];
    let size = 0;
    for await (const chunk of response.body ?? []) {
      size += chunk.length;
      if (size > MAX_REPLY_BYTES) return { fault: "too_large", reason: "sent a reply of over 1 MB" };
      chunks.push(chunk);
    }
    return { status: response.status, headers: response.headers, text: Buffer.concat(chunks).toString() };
  } catch (error) {
    if (init.signal.aborted) return { fault: "timeout", reason: "did not answer in time" };
    // Only a network error has a cause. Any other message quotes the bad header or address, which may be the secret.
    const why = error instanceof Error && error.cause ? messageOf(error) : "its address or key is malformed";
    return { fault: "connection", reason: `could not be reached (${why || "no connection"})` };
  }
}

export function jsonOrUndefined(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** A service's own words, fit for a receipt: one bounded line, without the credential that errors like to echo. */
export function quoteService(text: string, secret: string | undefined, maxLength = MAX_QUOTE): string {
  const hidden = secretHider(secret ? [secret] : [])(text).slice(0, maxLength * 4);
  const line = redactSecrets(hidden)
    .replace(/[\s\p{Cc}\p{Cf}]+/gu, " ")
    .trim();
  return (line.length > maxLength ? `${line.slice(0, maxLength - 1)}…` : line).replace(/\p{Surrogate}/gu, "");
}
