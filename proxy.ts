import { randomBytes } from "node:crypto";
import { type NextRequest, NextResponse } from "next/server";
import { messageOf } from "@/lib/core/errors";
import { inspectConfig } from "@/lib/config/config";
import { requestOrigin } from "@/lib/http/guards/client-address";
import { pageHeaders } from "@/lib/http/pages/headers";
import { PAGE_PATH_HEADER } from "@/lib/http/pages/return-path";
import { checkHost } from "@/lib/http/guards/site";

const { config: settings } = inspectConfig();

/** Gives pages their security headers. Who may see one is decided by the page itself, in `guardedPage`. */
export function proxy(request: NextRequest): Response {
  try {
    checkHost(request.headers, settings);
  } catch (error) {
    return new Response(messageOf(error), { status: 403 });
  }
  const headers = pageHeaders(randomBytes(16).toString("base64"), requestOrigin(request.headers, settings));
  // Next reads the nonce for its own scripts from the policy on the request.
  const forwarded = new Headers({ ...Object.fromEntries(request.headers), ...headers });
  forwarded.set(PAGE_PATH_HEADER, request.nextUrl.pathname + request.nextUrl.search);
  return NextResponse.next({ request: { headers: forwarded }, headers });
}

// The API is left out: it has its guards inside it, and passing through here would halve its speed.
export const config = { matcher: "/((?!api/|_next/static/).*)" };
