import { DAY, HOUR, MINUTE, SECOND } from "@/lib/core/time";

export function formatCount(count: number): string {
  return count.toLocaleString("en-US");
}

export function formatPercent(share: number): string {
  if (share > 0 && share < 0.0001) return "under 0.01%";
  return share.toLocaleString("en-US", { style: "percent", maximumFractionDigits: share < 0.1 ? 2 : 0 });
}

export function formatDuration(ms: number): string {
  if (ms < 1) return "under 1 ms";
  if (ms < SECOND) return `${Math.round(ms)} ms`;
  if (ms < MINUTE) return `${(ms / SECOND).toFixed(1)} s`;
  if (ms < HOUR) return `${Math.floor(ms / MINUTE)} min`;
  if (ms < 2 * DAY) return `${Math.floor(ms / HOUR)} h`;
  return `${Math.floor(ms / DAY)} days`;
}
