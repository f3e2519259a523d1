import type { AccessSettings } from "@/lib/identity/gate";
import { TripwireError } from "@/lib/core/errors";
import { type HeaderSource, requestOrigin } from "./client-address";

const LOCAL_NAME = /^(localhost\.?|127(\.\d{1,3}){3}|\[::1\])$/;

/** With no token to ask for, the name is all that stops a website from reaching the demo by DNS rebinding. */
export function checkHost(headers: HeaderSource, { ownerToken, publicDemo }: AccessSettings): void {
  if (ownerToken) return;
  // A proxy that rewrites Host to 127.0.0.1 would otherwise hand the open demo to its visitors.
  for (const host of [headers.get("host"), headers.get("x-forwarded-host")]) {
    const name = host?.toLowerCase().replace(/:\d+$/, "");
    if (name === undefined || LOCAL_NAME.test(name) || publicDemo?.allowedHosts.includes(name)) continue;
    throw new TripwireError(
      "forbidden",
      publicDemo
        ? "This demo does not answer to that host name. Add it to TRIPWIRE_ALLOWED_HOSTS."
        : "The open demo answers only requests addressed to localhost. Set TRIPWIRE_OWNER_TOKEN to use another name.",
    );
  }
}

/** Browsers say where a request comes from and a page cannot change it. Other programs say nothing, and pass. */
export function checkSameSite(headers: HeaderSource, settings: AccessSettings): void {
  const site = headers.get("sec-fetch-site");
  const origin = headers.get("origin");
  const foreign =
    site === null
      ? origin !== null && origin !== requestOrigin(headers, settings) && origin !== new URL(settings.publicUrl).origin
      : site !== "same-origin" && site !== "none";
  if (!foreign) return;
  const fix = "Use Tripwire's own dashboard. If this was it, set PUBLIC_URL to the address in your browser.";
  throw new TripwireError("forbidden", `A page on another site may not make changes here. ${fix}`);
}
