import { isIP } from "node:net";
import { TripwireError } from "@/lib/core/errors";
import type { AccessSettings } from "./gate";

/** Browsers offer passkeys only under a host name, and over plain http only on localhost. */
export function allowsPasskeys(origin: string): boolean {
  const { protocol, hostname } = new URL(origin);
  if (hostname.startsWith("[") || isIP(hostname)) return false;
  return protocol === "https:" || hostname === "localhost";
}

/** Where to send a browser for passkeys: `PUBLIC_URL` if it will do, because a phone can reach that too. */
export function passkeyOrigin(
  { publicUrl, port }: Pick<AccessSettings, "publicUrl" | "port">,
  current: string,
): string {
  const published = new URL(publicUrl).origin;
  if (published.startsWith("https:") && allowsPasskeys(published)) return published;
  return allowsPasskeys(current) ? current : `http://localhost:${new URL(current).port || port}`;
}

export function requireUsable(settings: AccessSettings, origin: string): void {
  if (allowsPasskeys(origin)) return;
  const fix = `Open ${passkeyOrigin(settings, origin)} and do it there.`;
  throw new TripwireError("invalid_request", `Browsers refuse passkeys on an IP address or over plain http. ${fix}`);
}

/** Where a link for a person leads. On this machine that is localhost, since nobody can approve at 127.0.0.1. */
export function linkBase({ publicUrl, hasPublicUrl }: { publicUrl: string; hasPublicUrl: boolean }): string {
  return hasPublicUrl ? publicUrl : publicUrl.replace(/\/\/(127\.0\.0\.1|\[::1\]):/, "//localhost:");
}
