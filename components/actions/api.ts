import { EventSourceParserStream } from "eventsource-parser/stream";
import type { Issue } from "@/lib/core/errors";
import { signInPath } from "@/lib/http/pages/return-path";
import type { PublicKeyCredentialRequestOptionsJSON } from "@simplewebauthn/browser";
import { answerChallenge } from "./passkey";

export interface Call {
  /** POST unless given. */
  method?: "GET" | "PATCH" | "DELETE";
  path: string;
  /** A file is sent as it is, and anything else as JSON. */
  body?: object;
  signal?: AbortSignal;
}

interface Refusal {
  error?: string;
  issues?: Issue[];
  passkey?: PublicKeyCredentialRequestOptionsJSON;
  passkeyOrigin?: string;
}

/** Its message is the server's own, fit to show. */
export class ApiError extends Error {
  readonly issues: Issue[];

  constructor(status: number, { error, issues = [] }: Refusal) {
    super(error ?? `The server answered ${status}. Reload to see whether anything changed.`);
    this.issues = issues;
  }
}

function encode(body: object): RequestInit {
  if (body instanceof Blob) return { body };
  return { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
}

/** Every call from the dashboard comes through here. If the server wants the passkey, this asks once and repeats it. */
async function request(call: Call, assertion?: object): Promise<Response> {
  const { method = "POST", path, signal } = call;
  const body = assertion ? { ...call.body, assertion } : call.body;
  const response = await fetch(path, { method, signal, ...(body && encode(body)) }).catch(() => {
    throw new Error("Tripwire did not answer. Check the connection, then reload to see whether anything changed.");
  });
  if (response.ok) return response;
  const refusal: Refusal = await response.json().catch(() => ({}));
  if (refusal.passkey && !assertion)
    return request(call, await answerChallenge(refusal.passkey, refusal.passkeyOrigin));
  if (response.status === 401 && location.pathname !== "/login") {
    location.assign(signInPath(location.pathname + location.search));
  }
  throw new ApiError(response.status, refusal);
}

export async function callApi<Reply = unknown>(call: Call): Promise<Reply> {
  const response = await request(call);
  return (response.status === 204 ? undefined : await response.json()) as Reply;
}

/** Follows a reply of server-sent events to its end. */
export async function followEvents<Event>(call: Call, onEvent: (event: Event) => void): Promise<void> {
  const { body } = await request(call);
  await body
    ?.pipeThrough(new TextDecoderStream())
    .pipeThrough(new EventSourceParserStream())
    .pipeTo(new WritableStream({ write: ({ data }) => onEvent(JSON.parse(data) as Event) }));
}
