import { routesAt } from "@/lib/http/router";
import type { Runtime } from "@/lib/runtime/runtime";
import { ORIGIN } from "./routes";

/** A `fetch` that answers `ORIGIN` from this runtime's routes, with no server, and hands other addresses on. */
export function apiFetch(runtime: Runtime, elsewhere?: typeof fetch): typeof fetch {
  return async (input, init) => {
    const request = new Request(input, init);
    const { origin, pathname } = new URL(request.url);
    if (origin !== ORIGIN && elsewhere) return elsewhere(request);
    const served = routesAt(pathname).find(({ spec }) => spec.method === request.method);
    return served ? served.answer(request, runtime) : new Response(null, { status: 405 });
  };
}

/** The first `times` calls reach the server and do their work, but their replies are lost. An MCP handshake is spared. */
export function losingReplies(times: number, working: typeof fetch): typeof fetch {
  let left = times;
  return async (input, init) => {
    const response = await working(input, init);
    if (String(init?.body).includes('"server/discover"') || left-- <= 0) return response;
    await response.arrayBuffer();
    throw new TypeError("fetch failed");
  };
}
