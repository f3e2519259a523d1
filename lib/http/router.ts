import { type ErrorCode, HTTP_STATUS } from "@/lib/core/errors";
import { escapeRegex } from "@/lib/core/text";
import { getRuntime } from "@/lib/runtime/current";
import { lazy } from "@/lib/core/memoize";
import { openApiDocument } from "./openapi/document";
import { keepDriving } from "./keep-driving";
import { withDefaultHeaders } from "./reply";
import { type Route, route } from "./route";
import * as exported from "./routes";

export const ROUTES = Object.values<unknown>(exported).filter(
  (value): value is Route => typeof value === "function" && "spec" in value,
);

// Built once, because anyone may ask for it.
const described = lazy(() => openApiDocument([...ROUTES, getOpenApi].map(({ spec }) => spec)));

export const getOpenApi: Route = route("GET /api/openapi.json", {
  summary: "This API, as an OpenAPI 3.1 document",
  access: "open",
  handle: described,
});

/** Fewest parameters first, so that `/api/receipts/resolve` is never taken for a receipt's id. */
const TABLE = [...ROUTES, getOpenApi]
  .sort((a, b) => a.spec.path.split(":").length - b.spec.path.split(":").length)
  .map((served) => ({ served, pattern: new RegExp(`^${escapeRegex(served.spec.path).replace(/:\w+/g, "[^/]+")}/?$`) }));

/** The routes at one path, one for each method. */
export function routesAt(pathname: string): Route[] {
  const path = TABLE.find(({ pattern }) => pattern.test(pathname))?.served.spec.path;
  return TABLE.flatMap(({ served }) => (served.spec.path === path ? served : []));
}

function refusal(code: ErrorCode, error: string, headers?: HeadersInit): Response {
  return withDefaultHeaders(Response.json({ error, code }, { status: HTTP_STATUS[code], headers }));
}

/** Left to Next, a wrong method would get an empty reply and a wrong path a web page. */
function unserved(method: string, served: string[]): Response {
  if (served.length === 0) return refusal("not_found", "There is no such route. GET /api/openapi.json lists them.");
  const headers = { allow: [...served, ...(served.includes("GET") ? ["HEAD"] : []), "OPTIONS"].sort().join(", ") };
  if (method === "OPTIONS") return new Response(null, { status: 204, headers });
  return refusal("method_not_allowed", `This route does not take ${method}. Use ${served.join(" or ")}.`, headers);
}

/** Hands a request that reached Next to the route that declares its path and method. */
export async function serveApi(request: Request): Promise<Response> {
  const method = request.method === "HEAD" ? "GET" : request.method;
  const routes = routesAt(new URL(request.url).pathname);
  const wanted = routes.find(({ spec }) => spec.method === method);
  if (!wanted) return unserved(method, routes.map(({ spec }) => spec.method).sort());
  const response = await wanted(request);
  if (method !== "GET" && response.ok) keepDriving(await getRuntime());
  return response;
}
