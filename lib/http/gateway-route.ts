import { hasNoBody } from "@/lib/gateway/hand-over";
import { relay } from "@/lib/gateway/relay";
import { getRuntime } from "@/lib/runtime/current";
import type { Runtime } from "@/lib/runtime/runtime";
import { firstBytes, streamOf } from "@/lib/system/streams";
import { keepDriving } from "./keep-driving";
import { notStarted } from "./route";

export async function answerGateway(request: Request, runtime: Runtime): Promise<Response> {
  const { method, signal } = request;
  const { pathname, search } = new URL(request.url);
  const asked = { method, path: pathname + search, headers: Object.fromEntries(request.headers), signal };
  const { status, headers, body } = await relay(runtime, { ...asked, body: request.body ?? [] });
  // A `Response` cannot have a status past 599, and the body may have been paid for.
  const head = { status: status < 600 ? status : 502, headers };
  if (!hasNoBody(method, status)) return new Response(streamOf(body), head);
  await firstBytes(body, 0);
  return new Response(null, head);
}

/** The gateway where Next is the server. `tripwire start` hands its requests to the same `relay` directly. */
export function gateway(request: Request): Promise<Response> {
  return getRuntime().then((runtime) => {
    keepDriving(runtime);
    return answerGateway(request, runtime);
  }, notStarted);
}
