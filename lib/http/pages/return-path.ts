const BASE = "http://tripwire.invalid";

/** Where to go after signing in. Anything but a path on this site becomes the overview. */
export function returnPath(asked: unknown): string {
  if (typeof asked !== "string" || !asked.startsWith("/") || !URL.canParse(asked, BASE)) return "/";
  const { origin, pathname, search } = new URL(asked, BASE);
  return origin === BASE && !pathname.startsWith("//") && pathname !== "/login" ? pathname + search : "/";
}

export function signInPath(returnTo: string, needs?: "owner"): string {
  const query = new URLSearchParams({ ...(returnTo !== "/" && { next: returnTo }), ...(needs && { needs }) });
  return query.size > 0 ? `/login?${query.toString()}` : "/login";
}

/** Set by proxy.ts, so that a layout, which is not told the address, can come back to it too. */
export const PAGE_PATH_HEADER = "x-tripwire-path";
