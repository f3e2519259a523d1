import { callService } from "@/lib/adapters/service-call";
import type { Alert, Notifier } from "@/lib/alerts/alert";
import { TripwireError } from "@/lib/core/errors";
import { SECOND } from "@/lib/core/time";
import type { HealthCheck } from "@/lib/system/health";
import { escapeMarkup, inertText } from "./chat-text";

export interface WebhookOptions {
  /** A secret: whoever has it can post to the channel. */
  url: string;
  /** Where the owner reaches the dashboard. */
  publicUrl: string;
  timeoutMs?: number;
}

/** An id, a code, a time or a payee. A program that reads the alert needs these exactly as they are. */
const IDENTIFIER = /^[\w.:-]{1,260}$/;
export const LOOPBACK = /^(localhost|127(\.\d+){3}|0\.0\.0\.0|\[::1?\])$/;

function webLink(address: string | undefined): string | undefined {
  const url = address && URL.canParse(address) ? new URL(address) : undefined;
  return url && /^https?:$/.test(url.protocol) ? url.href : undefined;
}

function payloadOf(alert: Alert, publicUrl: string): Record<string, unknown> {
  const receiptUrl = webLink(alert.path && publicUrl.replace(/\/+$/, "") + alert.path);
  const approvalUrl = webLink(alert.approvalUrl);
  const fields = Object.entries(alert.fields ?? {}).map(([name, value]) => [
    name,
    typeof value === "number" || IDENTIFIER.test(value) ? value : inertText(value),
  ]);
  const lines = [
    inertText(alert.text),
    approvalUrl && `Approve or decline: ${escapeMarkup(approvalUrl)}`,
    receiptUrl && `Open in Tripwire: ${escapeMarkup(receiptUrl)}`,
  ];
  return {
    ...Object.fromEntries(fields),
    kind: alert.kind,
    text: lines.filter(Boolean).join("\n"),
    receiptUrl,
    approvalUrl,
    // A preview would have the chat service fetch the approval link.
    unfurl_links: false,
    unfurl_media: false,
  };
}

export function createWebhookNotifier({ url, publicUrl, timeoutMs = 10 * SECOND }: WebhookOptions): Notifier {
  return {
    async send(alert) {
      const reply = await callService(url, { json: payloadOf(alert, publicUrl), timeoutMs });
      if ("ok" in reply && reply.ok) return;
      // The reply's body is left out, because error pages echo the path, which is the secret.
      const why = "fault" in reply ? reply.reason : `answered HTTP ${reply.status}`;
      throw new TripwireError("unavailable", `The alert webhook ${why}. Check NOTIFY_WEBHOOK_URL.`);
    },
  };
}

/** Looks at the settings alone: the only way to try a webhook is to post to it. */
export function checkWebhookHealth({ url, publicUrl }: WebhookOptions): HealthCheck[] {
  const name = "Alerts";
  const { protocol, hostname, username, password } = new URL(url);
  if (username || password) {
    const fix = "Put the webhook's secret in the path or the query of NOTIFY_WEBHOOK_URL.";
    return [{ name, state: "fail", detail: "An address with a user name or password cannot be posted to.", fix }];
  }
  const warnings: HealthCheck[] = [];
  if (protocol !== "https:" && !LOOPBACK.test(hostname)) {
    const fix = "Use an https address in NOTIFY_WEBHOOK_URL.";
    warnings.push({ name, state: "warn", detail: "Approval links would travel unencrypted.", fix });
  }
  if (LOOPBACK.test(new URL(publicUrl).hostname)) {
    const fix = "Set PUBLIC_URL to the https address that your phone can reach.";
    warnings.push({ name, state: "warn", detail: "Links in alerts open on this machine only.", fix });
  }
  return warnings.length > 0 ? warnings : [{ name, state: "ok", detail: `Set to go to ${hostname}. None was sent.` }];
}
