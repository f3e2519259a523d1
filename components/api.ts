import type { PublicKeyCredentialRequestOptionsJSON } from "@simplewebauthn/browser";
import { signInPath } from "@/lib/http/pages/return-path";
import { answerChallenge } from "./passkeys/ceremony";

export type Method = "GET" | "POST" | "PUT" | "PATCH" | "DELETE";

interface Refusal {
  error?: string;
  code?: string;
  issues?: { path: string; message: string }[];
  passkey?: PublicKeyCredentialRequestOptionsJSON;
  passkeyOrigin?: string;
}

/** Its message is the server's own, fit to show. */
export class ApiError extends Error {
  constructor(
    readonly status: number,
    readonly refusal: Refusal,
  ) {
    super(refusal.error ?? `The server answered ${status}. Reload to see whether anything changed.`);
  }
}

async function send(method: Method, path: string, body: object | undefined): Promise<unknown> {
  const init = body && { body: JSON.stringify(body), headers: { "content-type": "application/json" } };
  const response = await fetch(path, { method, ...init }).catch(() => {
    throw new Error("Tripwire did not answer. Check the connection, then reload to see whether anything changed.");
  });
  const reply: unknown = await response.json().catch(() => undefined);
  if (response.ok) return reply;
  if (response.status === 401 && location.pathname !== "/login") {
    location.assign(signInPath(location.pathname + location.search));
  }
  throw new ApiError(response.status, reply ?? {});
}

/** Calls the API from the browser. If the server wants a passkey, this asks for it and repeats the call. */
export async function callApi<Reply = unknown>(method: Method, path: string, body?: object): Promise<Reply> {
  try {
    return (await send(method, path, body)) as Reply;
  } catch (error) {
    if (!(error instanceof ApiError) || !error.refusal.passkey) throw error;
    const assertion = await answerChallenge(error.refusal.passkey, error.refusal.passkeyOrigin);
    return (await send(method, path, { ...body, assertion })) as Reply;
  }
}
