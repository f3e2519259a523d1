import { Webhook } from "standardwebhooks";
import { callService } from "@/lib/adapters/service-call";
import type { EventSink } from "@/lib/alerts/alert";
import { TripwireError } from "@/lib/core/errors";
import { isoTime, SECOND } from "@/lib/core/time";

/** Signs as Standard Webhooks says. The header's time is that of the attempt, since receivers refuse an old one. */
export function createEventSink({ url, secret }: { url: string; secret: string }): EventSink {
  const signer = new Webhook(secret);
  return {
    async send({ id, type, at, data }) {
      const body = JSON.stringify({ type, timestamp: isoTime(at), data });
      const now = new Date();
      const headers = {
        "content-type": "application/json",
        "webhook-id": id,
        "webhook-timestamp": String(Math.floor(now.getTime() / SECOND)),
        "webhook-signature": signer.sign(id, now, body),
      };
      const reply = await callService(url, { headers, body });
      if ("ok" in reply && reply.ok) return;
      const why = "fault" in reply ? reply.reason : `answered HTTP ${reply.status}`;
      throw new TripwireError("unavailable", `The event webhook ${why}. Check NOTIFY_EVENTS_WEBHOOK_URL.`);
    },
  };
}
