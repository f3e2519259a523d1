import { ApiError } from "@/components/api";

/** For the calls that `callApi` cannot make: a file as the body, or a stream as the reply. */
export async function postForResponse(path: string, body: BodyInit, signal?: AbortSignal): Promise<Response> {
  const response = await fetch(path, { method: "POST", body, signal }).catch(() => {
    throw new Error("Tripwire did not answer. Check the connection, then reload to see whether anything changed.");
  });
  if (response.ok) return response;
  throw new ApiError(response.status, await response.json().catch(() => ({})));
}
