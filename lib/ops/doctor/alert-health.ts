import { listChannels } from "@/lib/alerts/channels";
import type { Config } from "@/lib/config/config";
import type { Sql } from "@/lib/db/sql";
import type { HealthCheck } from "@/lib/system/health";

const name = "Alerts";

/** Reads how each channel's last delivery went, and sends nothing. `db` is absent before the first start. */
export async function checkChannels({ alerts, live }: Config, db: Sql | undefined): Promise<HealthCheck[]> {
  const channels = db ? await listChannels(db, { notifier: alerts.chat, eventSink: alerts.events }) : [];
  if (live && channels.length === 0 && !alerts.chat && !alerts.events) {
    const fix = "Turn on notifications or add an email address in Settings, or set NOTIFY_WEBHOOK_URL";
    return [{ name, state: "warn", detail: "not set up: only the dashboard tells you", fix }];
  }
  return channels
    .filter(({ lastError }) => lastError)
    .map(({ label, personName, lastError }) => ({
      name,
      state: "fail",
      detail: `${label}${personName ? ` (${personName})` : ""} is failing. ${lastError}`,
      fix: "Mend it, then press its Test button in Settings",
    }));
}
