import type { ErrorCode, Issue } from "@/lib/core/errors";
import { TripwireApiError } from "./errors";

export interface ClientOptions {
  /** The Tripwire server. `http://127.0.0.1:8787` unless given. */
  url?: string;
  /** The open demo needs none. */
  agentKey?: string;
  /** Used for Tripwire and for merchants. The global one unless given. */
  fetch?: typeof fetch;
}

export interface Call {
  body?: unknown;
  headers?: Record<string, string>;
  signal?: AbortSignal;
  timeoutMs?: number;
}

export interface Connection {
  readonly url: string;
  readonly agentKey?: string;
  readonly fetch: typeof fetch;
  /** A POST when there is a body. Throws `TripwireApiError` unless the reply is a success. */
  send(path: string, call?: Call): Promise<Response>;
  json<Reply>(path: string, call?: Call): Promise<Reply>;
}

const RETRY_PAUSES_MS = [250, 1000, 3000];

function deadline(timeoutMs: number, signal: AbortSignal | undefined): AbortSignal {
  const timeout = AbortSignal.timeout(timeoutMs);
  // Without a listener, Node 20 can collect a timeout that only `AbortSignal.any` refers to, and it never fires.
  timeout.addEventListener("abort", () => undefined);
  return signal ? AbortSignal.any([timeout, signal]) : timeout;
}

export async function refusalOf(response: Response, url: string): Promise<TripwireApiError> {
  const body: { error?: unknown; code?: ErrorCode; issues?: Issue[] } | null = await response.json().catch(() => null);
  if (typeof body?.error !== "string" || !body.code) {
    const message = `${url} answered HTTP ${response.status}, and not as Tripwire does. Check the address.`;
    return new TripwireApiError("unreachable", message, response.status);
  }
  const retryAfterSeconds = Number(response.headers.get("retry-after")) || undefined;
  return new TripwireApiError(body.code, body.error, response.status, body.issues, retryAfterSeconds);
}

/** Runs an exchange, and names any failure of the network as such. The caller's own abort passes through. */
export async function overNetwork<T>(url: string, signal: AbortSignal | undefined, run: () => Promise<T>): Promise<T> {
  try {
    return await run();
  } catch (error) {
    if (error instanceof TripwireApiError || signal?.aborted) throw error;
    const fix = "Check that it is running (`tripwire start`) and that the address is right.";
    throw new TripwireApiError("unreachable", `Tripwire at ${url} gave no readable answer. ${fix}`);
  }
}

/** For calls that are safe to repeat. It rides out a restart of the server, and no refusal is tried again. */
export async function withRetries<T>(signal: AbortSignal | undefined, attempt: () => Promise<T>): Promise<T> {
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

export function connect(options: ClientOptions): Connection {
  const url = (options.url ?? "http://127.0.0.1:8787").replace(/\/+$/, "");
  const agentKey = options.agentKey?.trim();
  // Taken now, so that `globalThis.fetch = tripwire.wrapFetch(…)` does not call itself.
  const plainFetch = options.fetch ?? fetch.bind(globalThis);

  const send: Connection["send"] = (path, { body, headers, signal, timeoutMs = 60_000 } = {}) =>
    overNetwork(url, signal, async () => {
      const response = await plainFetch(url + path, {
        method: body === undefined ? "GET" : "POST",
        headers: {
          ...(body !== undefined && { "content-type": "application/json" }),
          ...(agentKey && { authorization: `Bearer ${agentKey}` }),
          ...headers,
        },
        body: JSON.stringify(body),
        redirect: "manual",
        signal: deadline(timeoutMs, signal),
      });
      if (!response.ok) throw await refusalOf(response, url);
      return response;
    });

  return {
    url,
    agentKey,
    fetch: plainFetch,
    send,
    json: (path, call) => overNetwork(url, call?.signal, async () => (await send(path, call)).json()),
  };
}
