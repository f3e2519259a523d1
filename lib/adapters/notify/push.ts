import { createECDH } from "node:crypto";
import type { Alert, Pusher } from "@/lib/alerts/alert";
import { describeKind } from "@/lib/alerts/topics";
import { TripwireError } from "@/lib/core/errors";
import { deadline } from "@/lib/core/retry";
import { DAY, SECOND } from "@/lib/core/time";
import type { MerchantRequest, Merchants } from "@/lib/payments/merchants";
import { deriveKey } from "@/lib/system/keys";
import { firstBytes } from "@/lib/system/streams";
import { linklessLine } from "./chat-text";

/** A push service takes 4 KB, and a character can need four bytes. */
const MAX_CHARACTERS = 500;
const ENDED = "This device's subscription has ended. Turn notifications on again on it, or remove it.";

export interface PushOptions {
  secret: string;
  publicUrl: string;
  /** A browser names its own push service, so the call passes the same address guard as a merchant's. */
  guarded: Merchants;
}

/** `public/sw.js` shows it. */
function payloadOf({ kind, text, path = "/" }: Alert): string {
  return JSON.stringify({ title: describeKind(kind).title, body: linklessLine(text, MAX_CHARACTERS), path });
}

export function createPusher({ secret, publicUrl, guarded }: PushOptions): Pusher {
  const privateKey = deriveKey(secret, "web push");
  const curve = createECDH("prime256v1");
  curve.setPrivateKey(privateKey);
  const publicKey = curve.getPublicKey("base64url");
  const vapidDetails = {
    subject: `https://${new URL(publicUrl).host}`,
    publicKey,
    privateKey: privateKey.toString("base64url"),
  };
  return {
    publicKey,
    async send(alert, to) {
      const { generateRequestDetails } = await import("web-push");
      const urgency = describeKind(alert.kind).topic === "digest" ? "low" : "high";
      const options = { vapidDetails, urgency, TTL: DAY / SECOND } as const;
      const { headers, body } = generateRequestDetails(to, payloadOf(alert), options);
      const request: MerchantRequest = {
        url: to.endpoint,
        method: "POST",
        headers: Object.fromEntries(Object.entries(headers).map(([name, value]) => [name, String(value)])),
        content: { bytes: body.length, read: () => [body] },
      };
      const sent = await guarded.call(request, { signal: deadline(10 * SECOND) });
      if (sent.state !== "answered")
        throw new TripwireError("unavailable", `The push service could not be reached: ${sent.reason}.`);
      const { status } = sent.response;
      await firstBytes(sent.response.body, 1);
      if (status === 404 || status === 410) throw new TripwireError("not_found", ENDED);
      if (status >= 300) throw new TripwireError("unavailable", `The push service answered HTTP ${status}.`);
    },
  };
}
