import { HTTP_STATUS, isTripwireError, messageOf, TripwireError } from "@/lib/core/errors";
import { sqliteCode } from "@/lib/db/connection";
import type { Log } from "@/lib/system/log";

export interface Replier {
  hideSecrets(text: string): string;
  log: Log;
}

export interface ReplyInit {
  status?: number;
  headers?: Record<string, string>;
}

const ALWAYS = { "cache-control": "no-store", "x-content-type-options": "nosniff" };

/** A JSON reply before it is wrapped in a `Response`, whose stream costs more than the launcher needs to pay. */
export class JsonReply {
  readonly text: string;
  readonly status: number;
  readonly headers: Record<string, string>;

  constructor(replier: Replier, value: unknown, { status = 200, headers }: ReplyInit = {}) {
    this.text = replier.hideSecrets(JSON.stringify(value));
    this.status = status;
    this.headers = { "content-type": "application/json", ...ALWAYS, ...headers };
  }
}

export function toResponse(reply: JsonReply | Response): Response {
  return reply instanceof JsonReply
    ? new Response(reply.text, { status: reply.status, headers: reply.headers })
    : reply;
}

export function jsonReply(replier: Replier, value: unknown, init?: ReplyInit): Response {
  return toResponse(new JsonReply(replier, value, init));
}

/** Gives a handler's own response the headers that every reply has, unless it chose otherwise. */
export function withDefaultHeaders(response: Response): Response {
  const missing = Object.entries(ALWAYS).filter(([name]) => !response.headers.has(name));
  if (missing.length === 0) return response;
  // The headers of a redirect, or of a fetched response, cannot be changed in place.
  return new Response(response.body, { status: response.status, headers: [...response.headers, ...missing] });
}

function isDatabaseFault(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  // Drizzle wraps whatever the driver throws, a lost connection included, in an error that carries the query.
  return sqliteCode(error) !== undefined || error.name === "LibsqlError" || "query" in error;
}

function refusalReply(replier: Replier, { code, message, extras }: TripwireError): Response {
  const headers: Record<string, string> = {};
  if (extras.retryAfterSeconds !== undefined) headers["retry-after"] = String(extras.retryAfterSeconds);
  if (code === "unauthorized") headers["www-authenticate"] = 'Bearer realm="tripwire"';
  const body = { ...extras.fields, error: message, code, issues: extras.issues };
  return jsonReply(replier, body, { status: HTTP_STATUS[code], headers });
}

/** Only a `TripwireError` is written for the caller. Any other message goes to the log. */
export function errorReply(replier: Replier, error: unknown, routeName: string): Response {
  if (isTripwireError(error)) return refusalReply(replier, error);
  const retry = "If this was a payment, repeat it with the same request key: it will not be paid twice.";
  if (isDatabaseFault(error)) {
    replier.log.error({ route: routeName, reason: messageOf(error) }, "the database failed");
    const message = `The database did not answer. Try again shortly. ${retry}`;
    return refusalReply(replier, new TripwireError("unavailable", message, { retryAfterSeconds: 1 }));
  }
  const stack = error instanceof Error ? error.stack : undefined;
  replier.log.error({ route: routeName, reason: messageOf(error), stack }, "a request failed");
  const body = { error: `Tripwire failed on this request; its log says why. ${retry}`, code: "internal" };
  return jsonReply(replier, body, { status: 500 });
}

/** Server-sent events, which neither Next nor a proxy may compress or hold back. */
export function eventStream(body: ReadableStream<Uint8Array>): Response {
  const unbuffered = { "cache-control": "no-cache, no-transform", "x-accel-buffering": "no" };
  return new Response(body, { headers: { "content-type": "text/event-stream", ...unbuffered } });
}
