"use client";

import { clsx } from "clsx";
import { type ReactNode, useSyncExternalStore } from "react";
import { DAY, HOUR, MINUTE, SECOND } from "@/lib/core/time";
import { formatDuration } from "./format";

const FORMATS = {
  short: { month: "short", day: "numeric", hour: "numeric", minute: "2-digit" },
  full: { dateStyle: "medium", timeStyle: "medium" },
  date: { dateStyle: "medium" },
  clock: { timeStyle: "medium" },
} satisfies Record<string, Intl.DateTimeFormatOptions>;

const watchers = new Set<() => void>();
let ticker: ReturnType<typeof setInterval> | undefined;

function everySecond(watcher: () => void): () => void {
  watchers.add(watcher);
  ticker ??= setInterval(() => watchers.forEach((notify) => notify()), SECOND);
  return () => {
    watchers.delete(watcher);
    if (watchers.size > 0) return;
    clearInterval(ticker);
    ticker = undefined;
  };
}

/** The time in whole steps. Undefined on the server, which knows neither the reader's clock nor their zone. */
function useNow(stepMs: number): number | undefined {
  return useSyncExternalStore(
    everySecond,
    () => Math.floor(Date.now() / stepMs) * stepMs,
    () => undefined,
  );
}

function describe(date: Date, format: keyof typeof FORMATS | "relative", now: number): string {
  if (format !== "relative") return date.toLocaleString(undefined, FORMATS[format]);
  const age = now - date.getTime();
  if (Math.abs(age) < MINUTE) return "just now";
  if (Math.abs(age) >= DAY)
    return date.toLocaleString(undefined, Math.abs(age) > 300 * DAY ? FORMATS.date : FORMATS.short);
  return age > 0 ? `${formatDuration(age)} ago` : `in ${formatDuration(-age)}`;
}

interface TimeProps {
  /** Epoch milliseconds or an ISO string. */
  at: number | string;
  format?: keyof typeof FORMATS | "relative";
  className?: string;
}

/** In the reader's own zone, with UTC on hover. */
export function Time({ at, format = "short", className }: TimeProps): ReactNode {
  const now = useNow(format === "relative" ? 10 * SECOND : DAY);
  const date = new Date(at);
  const iso = date.toISOString();
  return (
    <time
      dateTime={iso}
      title={`${iso.slice(0, 10)} ${iso.slice(11, 19)} UTC`}
      className={clsx("whitespace-nowrap tabular-nums", className)}
    >
      {now === undefined ? `${iso.slice(11, 16)} UTC` : describe(date, format, now)}
    </time>
  );
}

function describeLeft(ms: number): string {
  if (ms <= 0) return "Time is up";
  if (ms >= HOUR) return `${formatDuration(ms)} left`;
  return `${Math.floor(ms / MINUTE)}:${String(Math.floor((ms % MINUTE) / SECOND)).padStart(2, "0")} left`;
}

export function Countdown({ until }: { until: number | string }): ReactNode {
  const now = useNow(SECOND);
  const end = new Date(until);
  return (
    <time role="timer" dateTime={end.toISOString()} className="whitespace-nowrap tabular-nums">
      {now === undefined ? `until ${end.toISOString().slice(11, 16)} UTC` : describeLeft(end.getTime() - now)}
    </time>
  );
}

/** Shows its children from that moment on, without waiting for the page to be drawn again. */
export function From({ at, children }: { at: number | string | undefined; children: ReactNode }): ReactNode {
  const now = useNow(SECOND) ?? 0;
  return (at === undefined || now >= new Date(at).getTime()) && children;
}
