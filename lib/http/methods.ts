import { type ErrorCode, HTTP_STATUS } from "@/lib/core/errors";
import { withDefaultHeaders } from "./reply";
import type { Route } from "./route";

const METHODS = ["GET", "POST", "PUT", "PATCH", "DELETE", "OPTIONS"] as const;

type Handlers = Record<(typeof METHODS)[number], (request: Request) => Promise<Response> | Response>;

function refusal(code: ErrorCode, error: string, headers?: HeadersInit): Response {
  return withDefaultHeaders(Response.json({ error, code }, { status: HTTP_STATUS[code], headers }));
}

function unserved({ method }: Request, served: string[]): Response {
  if (served.length === 0) return refusal("not_found", "There is no such route. GET /api/openapi.json lists them.");
  const headers = { allow: [...served, ...(served.includes("GET") ? ["HEAD"] : []), "OPTIONS"].sort().join(", ") };
  if (method === "OPTIONS") return new Response(null, { status: 204, headers });
  return refusal("method_not_allowed", `This route does not take ${method}. Use ${served.join(" or ")}.`, headers);
}

/** What a file in app/api exports. Left to Next, a wrong method gets an empty reply and a wrong path a web page. */
export function byMethod(...routes: Route[]): Handlers {
  const served = routes.map(({ spec }) => spec.method);
  const refuse = (request: Request): Response => unserved(request, served);
  const handlers = METHODS.map((method) => [method, routes.find(({ spec }) => spec.method === method) ?? refuse]);
  return Object.fromEntries(handlers) as Handlers;
}
