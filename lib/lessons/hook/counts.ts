// One file for each lesson, to which a firing appends its time and nothing else. Appends are atomic, so parallel
// hooks need no lock; the lines are of one length, so a count is a file's size.
import { appendFileSync, closeSync, mkdirSync, openSync, readSync, statSync } from "node:fs";
import { join } from "node:path";
import type { TrackRecord } from "@/lib/lessons/advice";

type Counted = "fired" | "stalled";

const LINE_BYTES = "2000-01-01T00:00:00.000Z\n".length;

const folderFor = (lessonsFile: string): string => `${lessonsFile}.counts`;

function fileFor(lessonsFile: string, id: string, event: Counted): string {
  return join(folderFor(lessonsFile), `${id.replaceAll(":", "%3A")}.${event}`);
}

export function count(lessonsFile: string, ids: string[], event: Counted, now: number): void {
  if (ids.length === 0) return;
  mkdirSync(folderFor(lessonsFile), { recursive: true, mode: 0o700 });
  for (const id of ids) appendFileSync(fileFor(lessonsFile, id, event), `${new Date(now).toISOString()}\n`);
}

function tally(path: string): { times: number; lastAt: number | null } {
  const times = Math.floor((statSync(path, { throwIfNoEntry: false })?.size ?? 0) / LINE_BYTES);
  if (times === 0) return { times, lastAt: null };
  const line = Buffer.alloc(LINE_BYTES - 1);
  const file = openSync(path, "r");
  readSync(file, line, 0, line.length, (times - 1) * LINE_BYTES);
  closeSync(file);
  return { times, lastAt: Date.parse(line.toString()) || null };
}

export function trackRecordOf(lessonsFile: string, id: string): TrackRecord {
  const { times, lastAt } = tally(fileFor(lessonsFile, id, "fired"));
  return { fired: times, lastFiredAt: lastAt, stalledAt: tally(fileFor(lessonsFile, id, "stalled")).lastAt };
}
