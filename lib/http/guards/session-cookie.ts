import { SECOND } from "@/lib/core/time";
import type { AccessSettings } from "@/lib/identity/gate";
import { SESSION_LIFETIME_MS } from "@/lib/identity/sessions";
import { type HeaderSource, requestOrigin } from "./client-address";

const NAME = "tripwire_session";
const VALUE = new RegExp(`(?:^|;\\s*)${NAME}=([^;]+)`);

export function readSessionCookie(headers: HeaderSource): string | undefined {
  return VALUE.exec(headers.get("cookie") ?? "")?.[1];
}

/** The `Set-Cookie` value that stores a session, or with no session clears it. */
export function sessionCookie(headers: HeaderSource, settings: AccessSettings, sealed?: string): string {
  const { cookieSecure } = settings;
  const secure = cookieSecure === "auto" ? requestOrigin(headers, settings).startsWith("https:") : cookieSecure;
  const maxAge = sealed ? SESSION_LIFETIME_MS / SECOND : 0;
  return `${NAME}=${sealed ?? ""}; Path=/; Max-Age=${maxAge}; HttpOnly; SameSite=Strict${secure ? "; Secure" : ""}`;
}

/** The rest of a `Cookie` header. */
export function withoutSessionCookie(cookies: string): string {
  return cookies
    .split(/;\s*/)
    .filter((cookie) => !cookie.trimStart().startsWith(`${NAME}=`))
    .join("; ");
}
